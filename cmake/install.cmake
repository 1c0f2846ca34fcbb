include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/classload)
set(generated ${PROJECT_BINARY_DIR}/package)
get_target_property(library_type classload-core TYPE)

install(DIRECTORY include/classload TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/classload RENAME copyright)
if(TARGET classload_cli)
  install(TARGETS classload_cli)
endif()
install(FILES docs/classload.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

foreach(component core ${classload_components} testing)
  install(TARGETS classload-${component} EXPORT classload-${component})
  install(EXPORT classload-${component} NAMESPACE classload:: DESTINATION ${config_folder})
endforeach()
configure_file(cmake/classloadConfig.cmake.in ${generated}/classloadConfig.cmake @ONLY)
write_basic_package_version_file(${generated}/classloadConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/classloadConfig.cmake ${generated}/classloadConfigVersion.cmake cmake/boost_context.cmake
  DESTINATION ${config_folder})

# The paths in a pkg-config file are relative to it, so the install can be moved.
foreach(kind LIBDIR INCLUDEDIR)
  file(RELATIVE_PATH pc_${kind} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_${kind}})
endforeach()
function(classload_install_pc name requires needed_modules needed_libraries)
  if(library_type STREQUAL "SHARED_LIBRARY")
    set(needed_modules "")
    set(needed_libraries "")
  endif()
  list(JOIN needed_modules " " needed_modules)
  configure_file(cmake/classload.pc.in ${generated}/${name}.pc @ONLY)
  install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
cmake_path(GET CLASSLOAD_BOOST_CONTEXT FILENAME context_file)
classload_install_pc(classload "" "${classload_core_modules}"
  "-lboost_filesystem -lboost_thread -l:${context_file} -pthread")
set(classload_jit_libraries "-lasmjit -lrt") # asmjit has no pkg-config file
foreach(component ${classload_components} testing)
  classload_install_pc(classload-${component} classload "${classload_${component}_modules}"
    "${classload_${component}_libraries}")
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The classload authors")
  set(CPACK_PACKAGE_DESCRIPTION "The libraries, their headers and the classload command.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "default-jre-headless | java8-runtime-headless")
  if(library_type STREQUAL "STATIC_LIBRARY")
    string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
      pkg-config libboost-context-dev libboost-filesystem-dev libboost-thread-dev libzip-dev libdeflate-dev zlib1g-dev
      "libcurl4-openssl-dev | libcurl-dev" libsqlite3-dev libssl-dev libexpat1-dev libffi-dev)
    if(classload_jit_component)
      string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libasmjit-dev")
    endif()
  endif()
  include(CPack)
endif()
