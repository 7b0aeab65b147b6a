file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(letterpile ${sources})
target_link_libraries(letterpile PRIVATE letterpile::engine CLI11::CLI11)
set_target_properties(letterpile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS LETTERPILE_VERSION="${PROJECT_VERSION}")
# Flags are parsed once, and CLI11 is slow to optimise.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
