# Each example is built as a host would build it. It runs in this folder of the build tree, which holds
# commons-codec.jar and a jar for each folder of java/. One that is named *_test.cpp is a Catch2 test.
configure_file(${CLASSLOAD_JARS}/commons-codec.jar . COPYONLY)
classload_add_jars(jars_for_examples ${CMAKE_CURRENT_SOURCE_DIR}/java commons-codec.jar)

file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  add_dependencies(example_${name} jars_for_examples)
  target_compile_options(example_${name} PRIVATE -O0)
  target_link_libraries(example_${name} PRIVATE classload::testing classload::http classload::sqlite classload::crypto)
  if(name MATCHES "_test$|^encrypted_hot_swap$")
    target_link_libraries(example_${name} PRIVATE test_support)
  endif()
  add_test(NAME example/${name} COMMAND example_${name})
  set_tests_properties(example/${name} PROPERTIES LABELS example)
endforeach()
