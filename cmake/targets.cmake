# letterpile_library(NAME): every .cpp file in and below this folder, as the library letterpile::NAME.
function(letterpile_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "^${CMAKE_CURRENT_SOURCE_DIR}/(examples|web/node_modules)/")
  add_library(letterpile_${name} STATIC ${sources})
  add_library(letterpile::${name} ALIAS letterpile_${name})
  target_compile_features(letterpile_${name} PUBLIC cxx_std_20)
  target_include_directories(letterpile_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
endfunction()
