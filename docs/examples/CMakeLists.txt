# Each example is built as a host would build it, and run with this folder as its working directory.
# One that is named *_test.cpp is a Catch2 test.
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_compile_options(example_${name} PRIVATE -O0)
  target_link_libraries(example_${name} PRIVATE classload::testing classload::http classload::sqlite classload::crypto)
  if(name MATCHES "_test$")
    target_link_libraries(example_${name} PRIVATE test_support)
  endif()
  add_test(NAME example/${name} COMMAND example_${name})
  set_tests_properties(example/${name} PROPERTIES LABELS example)
endforeach()
