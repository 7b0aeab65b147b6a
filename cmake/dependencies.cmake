# What the build needs. `run` names the Debian package of each.

include(${CMAKE_CURRENT_LIST_DIR}/library_dependencies.cmake)
find_path(asio_include_dir asio/io_context.hpp REQUIRED)

if(NOT LETTERPILE_PROGRAM)
  find_package(nlohmann_json 3.11 QUIET)  # Without it, the libraries refuse word lists in JSON.
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-i18n icu-uc)
find_package(LibArchive REQUIRED)
pkg_check_modules(qrencode REQUIRED IMPORTED_TARGET libqrencode)
pkg_check_modules(ncursesw REQUIRED IMPORTED_TARGET ncursesw)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
find_library(http_parser_library http_parser REQUIRED)
