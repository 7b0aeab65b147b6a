letterpile_library(server)
target_link_libraries(letterpile_server PUBLIC letterpile::proto letterpile::engine PRIVATE SQLiteCpp Threads::Threads)
