# What `cmake --install` and `cpack` put where. The component `program` is for hosts and players, `dev` for C++ projects.
include(CMakePackageConfigHelpers)

set(shared ${CMAKE_INSTALL_DATADIR})
set(here ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(
  OUTPUT letterpile.6.gz letterpile.bash letterpile.fish
  COMMAND letterpile generate man | gzip -9n > letterpile.6.gz
  COMMAND letterpile generate bash > letterpile.bash
  COMMAND letterpile generate fish > letterpile.fish
  DEPENDS letterpile
  COMMENT "Generating the manual page and shell completion")
add_custom_target(manual ALL DEPENDS letterpile.6.gz letterpile.bash letterpile.fish)

# The licences of all that is compiled in, as the one file that Debian expects.
file(READ ${PROJECT_SOURCE_DIR}/LICENSE copyright)
foreach(notice ${PROJECT_SOURCE_DIR}/engine/dealer/SCOWL-COPYRIGHT ${PROJECT_SOURCE_DIR}/client/web/NOTICE)
  get_filename_component(name ${notice} NAME)
  file(READ ${notice} text)
  string(APPEND copyright "\n==== ${name} ====\n\n${text}")
endforeach()
file(WRITE ${here}/copyright "${copyright}")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS letterpile)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto/letterpile DESTINATION ${shared}/letterpile/proto)
install(FILES ${here}/letterpile.6.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man6)
install(FILES ${here}/letterpile.bash DESTINATION ${shared}/bash-completion/completions RENAME letterpile)
install(FILES ${here}/letterpile.fish DESTINATION ${shared}/fish/vendor_completions.d)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${here}/copyright serve.conf worker.conf
        DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES letterpile-worker.sbatch DESTINATION ${shared}/letterpile)
install(FILES letterpile-backup.timer DESTINATION lib/systemd/system)
install(FILES letterpile-worker.sysusers DESTINATION lib/sysusers.d RENAME letterpile-worker.conf)
install(CODE "set(bindir \"${CMAKE_INSTALL_BINDIR}\")")
install(SCRIPT install_service.cmake)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME dev)
set(headers ${CMAKE_INSTALL_INCLUDEDIR})
foreach(header ${public_headers})
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES ${public_include_dir}/letterpile/${header} DESTINATION ${headers}/letterpile/${folder})
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/generated/ DESTINATION ${headers} FILES_MATCHING PATTERN *.pb.h)
install(TARGETS letterpile_base letterpile_game letterpile_engine letterpile_proto letterpile_client EXPORT libraries
        INCLUDES DESTINATION ${headers})
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/letterpile)
install(EXPORT libraries NAMESPACE letterpile:: FILE letterpile-targets.cmake DESTINATION ${config})
write_basic_package_version_file(letterpile-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES letterpile-config.cmake ${here}/letterpile-config-version.cmake
              ${PROJECT_SOURCE_DIR}/cmake/library_dependencies.cmake DESTINATION ${config})

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Letterpile authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "two-player word game, with a match server and a minimax bot")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME letterpile)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# The symbols that we link do not show that the schema has STRICT tables.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.37)")
# A ladder needs a sandbox and a language, and a client must be able to check a server's certificate.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "bubblewrap (>= 0.8), python3, ca-certificates")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "g++, default-jdk-headless, nodejs, rustc-web | rustc, golang-go")
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "Hosts matches for people and programs, and plays them in a browser or a terminal.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_CONTROL_EXTRA
    ${CMAKE_CURRENT_SOURCE_DIR}/conffiles ${CMAKE_CURRENT_SOURCE_DIR}/postinst ${CMAKE_CURRENT_SOURCE_DIR}/prerm)
set(CPACK_DEBIAN_DEV_PACKAGE_NAME letterpile-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_DESCRIPTION "The rules, the engine and the client as static C++ libraries.")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
    "letterpile (= ${PROJECT_VERSION}), libexpected-dev, libfmt-dev, libprotobuf-dev, libssl-dev, libutf8proc-dev, pkgconf")
include(CPack)
