# Tests of the project's shape: its includes, its headers, its manual and its packages.
foreach(check include-order jdk-contract doc-samples)
  add_test(NAME project/${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/${check})
  set_tests_properties(project/${check} PROPERTIES LABELS project)
endforeach()
add_test(NAME project/public-headers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/public-headers ${CMAKE_CXX_COMPILER})
set_tests_properties(project/public-headers PROPERTIES LABELS project)
add_test(NAME project/doc-links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/doc-links)
add_test(NAME project/ci-recipes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/ci-recipes $<TARGET_FILE:classload_cli>)
add_test(NAME project/shipping WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/docs/examples
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/shipping
          $<TARGET_FILE:example_first_host> $<TARGET_FILE:classload_cli> commons-codec.jar greeter.jar)
set_tests_properties(project/doc-links project/ci-recipes project/shipping PROPERTIES LABELS project)

# These build the library again, with the same compiler and flags so that ccache has every object.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(same_build -G ${CMAKE_GENERATOR})
foreach(setting CMAKE_BUILD_TYPE CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS
                CMAKE_CXX_FLAGS_${build_type} CMAKE_EXE_LINKER_FLAGS CLASSLOAD_WERROR)
  list(APPEND same_build "-D${setting}=${${setting}}")
endforeach()
foreach(way installed fetched)
  if(way STREQUAL "fetched" OR CLASSLOAD_INSTALL)
    add_test(NAME package/${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/run ${way} ${PROJECT_BINARY_DIR} ${same_build})
    set_tests_properties(package/${way} PROPERTIES LABELS package TIMEOUT 3600)
  endif()
endforeach()
