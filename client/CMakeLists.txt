letterpile_library(client)
target_link_libraries(letterpile_client PUBLIC letterpile::proto PRIVATE Threads::Threads)
target_include_directories(letterpile_client SYSTEM PRIVATE ${asio_include_dir})
