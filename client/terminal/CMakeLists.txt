letterpile_library(terminal)
target_link_libraries(letterpile_terminal PUBLIC letterpile::client PRIVATE PkgConfig::ncursesw)
# The macros of ncurses take such names as `lines` and `tab`, so no other file is compiled together with it.
set_source_files_properties(screen/terminal.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
