# The language, warnings and sanitizers of every target.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Release keeps its assertions: a server with a broken invariant must stop before it stores anything.
string(REPLACE "-DNDEBUG" "" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 reports it falsely inside std::string's operator+.
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND LETTERPILE_UNITY)
  add_compile_options(-Wno-subobject-linkage)  # It takes a joined source file for a header.
endif()
if(LETTERPILE_WERROR)
  add_compile_options(-Werror)
endif()

if(LETTERPILE_SANITIZE)
  add_compile_options(-fsanitize=${LETTERPILE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LETTERPILE_SANITIZE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Asio uses fences, which TSan does not model; instrumented std::optional looks uninitialised to GCC.
    add_compile_options(-Wno-tsan -Wno-maybe-uninitialized)
  endif()
endif()
