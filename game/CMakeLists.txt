letterpile_library(game)
target_link_libraries(letterpile_game PUBLIC fmt::fmt tl::expected PRIVATE PkgConfig::utf8proc)
