cmake_minimum_required(VERSION 3.25)
project(letterpile VERSION 0.1.0 LANGUAGES C CXX)

option(LETTERPILE_TESTS "Build the tests and benchmarks" OFF)
option(LETTERPILE_WERROR "Treat warnings as errors" OFF)
set(LETTERPILE_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(game)
add_subdirectory(engine)
add_subdirectory(proto)
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(cli)

if(LETTERPILE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
