letterpile_library(local)
target_link_libraries(letterpile_local PUBLIC letterpile::bot letterpile::server)
target_compile_definitions(letterpile_local PRIVATE LETTERPILE_VERSION="${PROJECT_VERSION}")
