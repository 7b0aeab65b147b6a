find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
letterpile_join_sources(test_support)
target_link_libraries(test_support PUBLIC letterpile::game GTest::gmock Threads::Threads PRIVATE OpenSSL::Crypto)
set(LETTERPILE_TEST_EXECUTABLE "" CACHE STRING "The letterpile that the C++ tests start, if not this build's own")
set(executable $<TARGET_FILE:letterpile>)
if(LETTERPILE_TEST_EXECUTABLE)
  set(executable ${LETTERPILE_TEST_EXECUTABLE})
endif()
target_compile_definitions(test_support PRIVATE
  LETTERPILE_EXECUTABLE="${executable}" LETTERPILE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Test code is compiled far more often than it is hot.
target_compile_options(test_support PUBLIC -O0)

# letterpile_tests(FOLDER LIBRARY...): the .cpp files in and below a folder as the test program NAME_tests, where NAME
# is the folder's last part. A folder below it that is already a program of its own is left out.
function(letterpile_tests folder)
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${taken_sources})
  set(taken_sources ${taken_sources} ${sources} PARENT_SCOPE)
  add_executable(${name}_tests ${sources})
  letterpile_join_sources(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE ${ARGN} test_support GTest::gmock_main)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 300)
endfunction()

# A real network with a scripted service behind it, for both ends of a connection.
add_library(net_harness STATIC server/net/harness.cpp)
target_link_libraries(net_harness PUBLIC letterpile::server letterpile::client test_support)
set(taken_sources ${CMAKE_CURRENT_SOURCE_DIR}/server/net/harness.cpp)

letterpile_tests(game)
letterpile_tests(engine letterpile::engine)
letterpile_tests(cli)
letterpile_tests(proto letterpile::proto)
letterpile_tests(server/net net_harness)
letterpile_tests(server letterpile::server LibArchive::LibArchive)

letterpile_tests(e2e letterpile::bot)
pkg_check_modules(vterm REQUIRED IMPORTED_TARGET vterm)
letterpile_tests(client/terminal letterpile::terminal PkgConfig::vterm)
letterpile_tests(client net_harness)
letterpile_tests(local letterpile::local)

letterpile_tests(bot/sandbox letterpile::bot)
letterpile_tests(bot)
add_executable(example_minimax ../bot/examples/minimax.cpp)
add_dependencies(bot_tests example_minimax)
target_compile_definitions(bot_tests PRIVATE EXAMPLE_MINIMAX="$<TARGET_FILE:example_minimax>")

add_subdirectory(client/web)
add_subdirectory(simulation)
add_subdirectory(manual)
add_subdirectory(package)
add_subdirectory(released)
add_subdirectory(tools)
add_subdirectory(bench)
