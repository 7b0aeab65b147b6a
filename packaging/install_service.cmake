# Installs the systemd units. It runs at install time, when the prefix is known.
cmake_policy(VERSION 3.25)

set(installed_program ${CMAKE_INSTALL_PREFIX}/${bindir}/letterpile)
foreach(name letterpile letterpile-worker letterpile-backup)
  set(unit ${CMAKE_INSTALL_PREFIX}/lib/systemd/system/${name}.service)
  message(STATUS "Installing: $ENV{DESTDIR}${unit}")
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${name}.service.in $ENV{DESTDIR}${unit} @ONLY)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES ${unit})
endforeach()

# Settings go to /etc only for the system's own prefixes, and never replace a host's.
foreach(settings serve.conf worker.conf)
  if(CMAKE_INSTALL_PREFIX MATCHES "^/usr(/local)?$" AND NOT EXISTS $ENV{DESTDIR}/etc/letterpile/${settings})
    file(INSTALL ${CMAKE_CURRENT_LIST_DIR}/${settings} DESTINATION /etc/letterpile FILE_PERMISSIONS OWNER_READ OWNER_WRITE)
  endif()
endforeach()
