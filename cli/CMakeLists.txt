file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(letterpile ${sources})
letterpile_join_sources(letterpile)
target_link_libraries(letterpile PRIVATE letterpile::local letterpile::site letterpile::terminal
                                         CLI11::CLI11 nlohmann_json::nlohmann_json)
file(GLOB details CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/details details/*.txt)
letterpile_embed(letterpile details ${CMAKE_CURRENT_SOURCE_DIR}/details ${details})
set_target_properties(letterpile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(letterpile PRIVATE LETTERPILE_VERSION="${PROJECT_VERSION}")
# Nothing here is hot.
target_compile_options(letterpile PRIVATE $<$<CONFIG:Release>:-O1>)
# Flags are parsed once, and CLI11 is slow to optimise.
set_source_files_properties(args/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
