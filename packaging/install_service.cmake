# Installs the systemd unit. It runs at install time, when the prefix is known.
cmake_policy(VERSION 3.25)

set(installed_program ${CMAKE_INSTALL_PREFIX}/${bindir}/letterpile)
set(unit ${CMAKE_INSTALL_PREFIX}/lib/systemd/system/letterpile.service)
message(STATUS "Installing: $ENV{DESTDIR}${unit}")
configure_file(${CMAKE_CURRENT_LIST_DIR}/letterpile.service.in $ENV{DESTDIR}${unit} @ONLY)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES ${unit})

# Settings go to /etc only for the system's own prefixes, and never replace a host's.
if(CMAKE_INSTALL_PREFIX MATCHES "^/usr(/local)?$" AND NOT EXISTS $ENV{DESTDIR}/etc/letterpile/serve.conf)
  file(INSTALL ${CMAKE_CURRENT_LIST_DIR}/serve.conf DESTINATION /etc/letterpile FILE_PERMISSIONS OWNER_READ OWNER_WRITE)
endif()
