file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(letterpile ${sources})
letterpile_join_sources(letterpile)
target_link_libraries(letterpile PRIVATE letterpile::bot letterpile::server letterpile::terminal
                                         CLI11::CLI11 PkgConfig::qrencode)
set_target_properties(letterpile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(letterpile PRIVATE LETTERPILE_VERSION="${PROJECT_VERSION}")
# Nothing here is hot.
target_compile_options(letterpile PRIVATE $<$<CONFIG:Release>:-O1>)
# Flags are parsed once, and CLI11 is slow to optimise.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

# What the server sends over HTTP. pages.cpp gives each file its path.
set_source_files_properties(pages.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
include(${PROJECT_SOURCE_DIR}/client/web/page.cmake)

# What a bot's author downloads: the runner, joined into one file, the examples and the schema.
file(GLOB runner_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bot/runner/*.py ${PROJECT_SOURCE_DIR}/bot/runner/*.cmake)
add_custom_command(OUTPUT runner.py DEPENDS ${runner_sources} COMMENT "Joining the runner" VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=runner.py -P ${PROJECT_SOURCE_DIR}/bot/runner/join.cmake)
letterpile_embed(letterpile runner ${CMAKE_CURRENT_BINARY_DIR} runner.py)
letterpile_embed(letterpile examples ${PROJECT_SOURCE_DIR}/bot/examples greedy.py minimax.cpp protobuf_bot.py)
file(GLOB schema CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/proto ${PROJECT_SOURCE_DIR}/proto/letterpile/v1/*.proto)
letterpile_embed(letterpile schema ${PROJECT_SOURCE_DIR}/proto ${schema})
