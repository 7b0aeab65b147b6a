letterpile_library(engine)
target_link_libraries(letterpile_engine PUBLIC letterpile::game PRIVATE Threads::Threads)
