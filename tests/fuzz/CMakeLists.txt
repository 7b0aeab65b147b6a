# Each NAME_fuzzer.cpp is one libFuzzer target. An ordinary test build only compiles them, so that they are linted.
file(GLOB fuzzer_sources CONFIGURE_DEPENDS *_fuzzer.cpp)

if(NOT LETTERPILE_FUZZ)
  add_library(fuzzers OBJECT ${fuzzer_sources} converse.cpp)
  target_link_libraries(fuzzers PRIVATE letterpile::proto)
  target_compile_options(fuzzers PRIVATE -O0)
  return()
endif()

add_library(converse STATIC converse.cpp)
target_link_libraries(converse PUBLIC letterpile::server)

add_custom_target(fuzzers)
foreach(source ${fuzzer_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE converse)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
