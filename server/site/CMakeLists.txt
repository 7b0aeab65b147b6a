# What the server sends over HTTP. pages.cpp gives each file its path. It is a library of its own, so that the rest of
# the server builds without the page.
letterpile_library(site)
target_link_libraries(letterpile_site PUBLIC letterpile::proto)

include(${PROJECT_SOURCE_DIR}/client/web/page.cmake)

# What a bot's author downloads: the runner, joined into one file, the examples and the schema.
file(GLOB runner_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bot/runner/*.py ${PROJECT_SOURCE_DIR}/bot/runner/*.cmake)
add_custom_command(OUTPUT runner.py DEPENDS ${runner_sources} COMMENT "Joining the runner" VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=runner.py -P ${PROJECT_SOURCE_DIR}/bot/runner/join.cmake)
letterpile_embed(letterpile_site runner ${CMAKE_CURRENT_BINARY_DIR} runner.py)
letterpile_embed(letterpile_site examples ${PROJECT_SOURCE_DIR}/bot/examples
  greedy.py greedy.c greedy.cpp Main.java greedy.js greedy.rs greedy.go minimax.cpp protobuf_bot.py)
file(GLOB schema CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/proto ${PROJECT_SOURCE_DIR}/proto/letterpile/v1/*.proto)
letterpile_embed(letterpile_site schema ${PROJECT_SOURCE_DIR}/proto ${schema})
