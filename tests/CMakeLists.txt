find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
letterpile_join_sources(test_support)
target_link_libraries(test_support PUBLIC letterpile::game GTest::gmock Threads::Threads)
target_compile_definitions(test_support PRIVATE
  LETTERPILE_EXECUTABLE="$<TARGET_FILE:letterpile>" LETTERPILE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Test code is compiled far more often than it is hot.
target_compile_options(test_support PUBLIC -O0)

# letterpile_tests(FOLDER LIBRARY...): the .cpp files of one folder as the test program FOLDER_tests.
function(letterpile_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    letterpile_join_sources(${folder}_tests)
    target_link_libraries(${folder}_tests PRIVATE ${ARGN} test_support GTest::gmock_main)
    gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 300)
  endif()
endfunction()

letterpile_tests(game)
letterpile_tests(engine letterpile::engine)
letterpile_tests(cli)
letterpile_tests(proto letterpile::proto)
letterpile_tests(net letterpile::server letterpile::client)
letterpile_tests(server letterpile::server)

letterpile_tests(e2e letterpile::bot)
pkg_check_modules(vterm REQUIRED IMPORTED_TARGET vterm)
letterpile_tests(terminal letterpile::terminal PkgConfig::vterm)

letterpile_tests(bot)
add_executable(example_minimax ../bot/examples/minimax.cpp)
add_dependencies(bot_tests example_minimax)
target_compile_definitions(bot_tests PRIVATE EXAMPLE_MINIMAX="$<TARGET_FILE:example_minimax>")

add_subdirectory(web)
add_subdirectory(simulation)
add_subdirectory(package)
add_subdirectory(bench)
