# Another project that uses Letterpile: from a git URL if one is given, else as installed.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(LETTERPILE_URL)
  include(FetchContent)
  FetchContent_Declare(letterpile GIT_REPOSITORY ${LETTERPILE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(letterpile)
else()
  find_package(letterpile 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE letterpile::engine letterpile::client)
