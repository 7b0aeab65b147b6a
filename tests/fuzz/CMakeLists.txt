# Each NAME_fuzzer.cpp is one libFuzzer target. An ordinary test build only compiles them, so that they are linted.
file(GLOB fuzzer_sources CONFIGURE_DEPENDS *_fuzzer.cpp)

if(NOT LETTERPILE_FUZZ)
  add_library(fuzzers OBJECT ${fuzzer_sources} converse.cpp)
  target_link_libraries(fuzzers PRIVATE letterpile::proto)
  target_compile_options(fuzzers PRIVATE -O0)
  return()
endif()

# The server's carriers, without Asio, the store or the engine.
file(GLOB carrier_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/server/net/*.cpp)
list(FILTER carrier_sources EXCLUDE REGEX "/network\\.cpp$")
file(GLOB log_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/server/model/log*.cpp)
add_library(fuzzed_carriers STATIC ${carrier_sources} ${log_sources} converse.cpp)
target_link_libraries(fuzzed_carriers
  PUBLIC letterpile::proto PRIVATE OpenSSL::Crypto ZLIB::ZLIB ${http_parser_library})

add_custom_target(fuzzers)
foreach(source ${fuzzer_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzzed_carriers)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
