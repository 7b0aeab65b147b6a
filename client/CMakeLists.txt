letterpile_library(client)
target_link_libraries(letterpile_client PUBLIC letterpile::proto PRIVATE Threads::Threads PkgConfig::ncursesw)
target_include_directories(letterpile_client SYSTEM PRIVATE ${asio_include_dir})
# The macros of ncurses take such names as `lines` and `tab`, so no other file is compiled together with it.
set_source_files_properties(terminal/screen/terminal.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
