# Other tests once more, with every method compiled at its first call. `./dev test` runs those that are quick.
# `./dev test-compiler` runs all, as the configuration Thorough.

# classload_add_compiled_test(<name> quick|thorough <command>...)
function(classload_add_compiled_test name share)
  if(share STREQUAL "thorough")
    set(only CONFIGURATIONS Thorough)
  endif()
  add_test(NAME ${name}-compiled ${only} COMMAND ${ARGN})
  set_tests_properties(${name}-compiled PROPERTIES LABELS compiled SKIP_RETURN_CODE 77 ENVIRONMENT CLASSLOAD_TEST_COMPILED=1)
  if(name MATCHES "-under-collector-stress$")
    set_property(TEST ${name}-compiled APPEND PROPERTY ENVIRONMENT CLASSLOAD_GC_STRESS=20)
  endif()
endfunction()

# classload_add_compiled_cases(<name> quick|thorough <group> <command>...)
function(classload_add_compiled_cases name share group)
  classload_add_compiled_test(cases/${name} ${share} ${ARGN} ${cases}/${group})
  set_tests_properties(cases/${name}-compiled PROPERTIES PROCESSORS 2 RESOURCE_LOCK cases/${group})
  set_property(TEST cases/${name}-compiled APPEND PROPERTY
    ENVIRONMENT CLASSLOAD_CASE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cases/${group})
endfunction()

# classload_share_of(<variable> <name> <quick name>...)
function(classload_share_of variable name)
  set(${variable} thorough PARENT_SCOPE)
  if(name IN_LIST ARGN)
    set(${variable} quick PARENT_SCOPE)
  endif()
endfunction()

# See tools/compile_everything.cpp.
add_library(test_compile_everything OBJECT tools/compile_everything.cpp)
target_include_directories(test_compile_everything PRIVATE ../include)
set_target_properties(test_compile_everything PROPERTIES CXX_VISIBILITY_PRESET default) # or shared libraries do not link
target_link_options(test_compile_everything INTERFACE
  LINKER:--wrap=_ZN9classload7RuntimeC1ENS0_7OptionsE,--wrap=_ZN9classload7RuntimeC1Ev)

foreach(folder api border loader_graphs modules plugins)
  classload_link_parts(test_${folder} jit)
  target_link_libraries(test_${folder} PRIVATE test_compile_everything)
  classload_share_of(share ${folder} border loader_graphs modules)
  classload_add_compiled_test(unit/${folder} ${share} test_${folder})
  if(NOT folder STREQUAL "plugins")
    classload_add_compiled_test(unit/${folder}-under-collector-stress thorough test_${folder} "~[long]")
  endif()
endforeach()

classload_add_compiled_test(unit/plugins-in-part quick
  test_plugins --filenames-as-tags "[#call_limits_test],[#class_memory_test],[#heap_limits_test],[#unsafe_test]")
set_property(TEST unit/plugins-in-part-compiled APPEND PROPERTY ENVIRONMENT CLASSLOAD_TEST_JDKS=)

foreach(source IN LISTS hosts)
  cmake_path(GET source STEM name)
  target_link_libraries(host_${name} PRIVATE classload::jit test_compile_everything)
  set(run ${tools}/run-host ${name} $<TARGET_FILE:host_${name}>)
  classload_add_compiled_test(host/${name} quick ${run})
  classload_add_compiled_test(host/${name}-under-collector-stress quick ${run})
endforeach()

set(run ${tools}/run-cases --seconds 600 "'${command}' run -Xcomp")
foreach(group IN LISTS groups)
  classload_share_of(share ${group} class-path compatibility field-reports invoke java-lang jni library lifecycle linking
    loaders modules-and-agents outside programs reflection threads)
  classload_add_compiled_cases(${group} ${share} ${group} ${run})
endforeach()
foreach(group IN LISTS groups_under_stress)
  classload_share_of(share ${group} invoke lifecycle loaders)
  classload_add_compiled_cases(${group}-under-collector-stress ${share} ${group} ${run})
endforeach()
foreach(group IN LISTS groups_on_newer_jdks)
  classload_share_of(share ${group} invoke)
  classload_add_compiled_cases(${group}-on-newer-jdks ${share} ${group} ${tools}/run-cases-on-newer-jdks ${command} -Xcomp)
endforeach()

classload_add_compiled_test(corpus/initializers thorough
  sh -c [["$0/compare" compiled "$1" "$("$0/corpus")"]] ${tools} ${command})
