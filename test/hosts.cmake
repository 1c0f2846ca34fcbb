# The programs in api/hosts are the API's contract: each must print its .txt.
configure_file(${CLASSLOAD_JARS}/commons-codec.jar . COPYONLY)
classload_add_jars(jars_for_hosts ${CMAKE_CURRENT_SOURCE_DIR}/api/hosts/java commons-codec.jar)

file(GLOB hosts CONFIGURE_DEPENDS api/hosts/*.cpp)
foreach(source IN LISTS hosts)
  cmake_path(GET source STEM name)
  add_executable(host_${name} ${source})
  add_dependencies(host_${name} jars_for_hosts)
  target_link_libraries(host_${name} PRIVATE classload::testing)
  add_test(NAME host/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/run-host ${name} $<TARGET_FILE:host_${name}>)
  set_tests_properties(host/${name} PROPERTIES LABELS host)
endforeach()
