# The library, its headers, a CMake package, a pkg-config file and a .deb. All are relocatable.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ladder)
get_target_property(library_type ladder TYPE)

install(TARGETS ladder EXPORT ladder)
install(DIRECTORY include/ladder TYPE INCLUDE REGEX "/(resp.h|http.h|supervisor.h|replica.h|c.h|c)$" EXCLUDE)
if(TARGET ladder_c)
  install(TARGETS ladder_c EXPORT ladder)
  install(DIRECTORY include/ladder/c DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ladder)
  install(FILES include/ladder/c.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ladder)
endif()
if(TARGET ladder_replica)
  install(TARGETS ladder_replica EXPORT ladder)
  install(FILES include/ladder/replica.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ladder)
endif()
if(TARGET ladder_resp)
  install(TARGETS ladder_resp EXPORT ladder)
  install(FILES include/ladder/resp.h include/ladder/http.h include/ladder/supervisor.h
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ladder)
  if(library_type STREQUAL "STATIC_LIBRARY")
    install(TARGETS ladder_commands EXPORT ladder)
  endif()
endif()

if(TARGET ladder_cli)
  install(FILES tools/deploy/ladder.conf tools/deploy/alerts.yml
          DESTINATION ${CMAKE_INSTALL_DATADIR}/ladder)
  install(FILES tools/deploy/ladder.service DESTINATION lib/systemd/system)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
      ${PROJECT_SOURCE_DIR}/tools/deploy/postinst ${PROJECT_SOURCE_DIR}/tools/deploy/prerm)
endif()

install(EXPORT ladder NAMESPACE ladder:: FILE ladder-targets.cmake DESTINATION ${package_folder})
configure_file(cmake/ladder-config.cmake.in ladder-config.cmake @ONLY)
write_basic_package_version_file(ladder-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ladder-config.cmake
              ${PROJECT_BINARY_DIR}/ladder-config-version.cmake
        DESTINATION ${package_folder})

# A static library leaves its dependencies for the program to link.
if(library_type STREQUAL "STATIC_LIBRARY")
  set(pc_requires "rocksdb")
  set(pc_libraries "-lboost_serialization -pthread")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "librocksdb-dev, libboost-serialization-dev, tzdata")
  if(TARGET ladder_resp)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libcsv-dev, libhiredis-dev, libutf8proc-dev"
           ", liblua5.1-0-dev, lua-cjson-dev, libssl-dev, libcrypt-dev")
  endif()
  if(TARGET ladder_replica)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libnats-dev")
  endif()
endif()
file(RELATIVE_PATH pc_to_headers
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/ladder.pc.in ladder.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ladder.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
if(TARGET ladder_c)
  set(pc_to_library ..)
  configure_file(cmake/ladder-c.pc.in ladder-c.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/ladder-c.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Ladder maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION database)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The C and C++ libraries, the Python package and the ladder command.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
