letterpile_library(bot)
target_link_libraries(letterpile_bot PUBLIC letterpile::client letterpile::engine PRIVATE PkgConfig::seccomp)
letterpile_embed(letterpile_bot starters ${CMAKE_CURRENT_SOURCE_DIR}/examples greedy.py greedy.c greedy.cpp Main.java greedy.js
                 greedy.rs greedy.go)
letterpile_embed(letterpile_bot shims ${CMAKE_CURRENT_SOURCE_DIR}/program/sandbox/shims sitecustomize.py codingame.cjs)
