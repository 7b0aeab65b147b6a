# Compiled here too, so that it is linted.
add_library(package_consumer OBJECT EXCLUDE_FROM_ALL consumer/main.cpp)
target_link_libraries(package_consumer PRIVATE letterpile::engine letterpile::client)

# Another project could not link libraries that were built for a sanitizer.
if(LETTERPILE_SANITIZE)
  return()
endif()

function(package_test name mode)
  add_test(NAME package.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${mode} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(package.${name} PROPERTIES TIMEOUT 900)
endfunction()

package_test(InstalledItHostsAMatchAndAnotherProjectFindsIt install)
package_test(TheDebianPackageHostsAMatchAndNamesItsLibraries deb)
package_test(AnotherProjectFetchesItFromAGitUrl fetch)
# It compiles the libraries again, so it starts first, and no core idles at the end of a first run.
set_tests_properties(package.AnotherProjectFetchesItFromAGitUrl PROPERTIES COST 60)
