letterpile_library(bot)
target_link_libraries(letterpile_bot PUBLIC letterpile::client letterpile::engine)
