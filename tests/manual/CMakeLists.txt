add_test(NAME manual.links COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py $<TARGET_FILE:letterpile>)
add_test(NAME manual.run COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/run_test.py)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${pages})
  file(STRINGS ${page} blocks REGEX "^```(sh|console)$")
  get_filename_component(name ${page} NAME_WE)
  if(blocks)
    # In a network of its own, the commands can have the usual port, and --lan lets nobody in.
    add_test(NAME manual.${name} COMMAND bwrap --dev-bind / / --unshare-net --die-with-parent
                                         python3 ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.py $<TARGET_FILE:letterpile> ${page})
    set_tests_properties(manual.${name} PROPERTIES TIMEOUT 300)
  endif()
endforeach()
