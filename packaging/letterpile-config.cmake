# find_package(letterpile) gives letterpile::game, letterpile::engine, letterpile::proto and letterpile::client.
include(${CMAKE_CURRENT_LIST_DIR}/library_dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/letterpile-targets.cmake)
