find_package(Catch2 REQUIRED)

# Catch2's macros make much code that runs once: optimizing it costs far more time than it saves.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../include ../src)
target_link_libraries(test_support PUBLIC Catch2::Catch2 ${classload_core_needs} nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "CLASSLOAD_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";CLASSLOAD_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

# The tests of an early part link no later one, which also shows that it needs none.
set(parts_for_os os)
set(parts_for_base os base)
set(parts_for_classfile ${parts_for_base} classfile testing_builder)
set(parts_for_verify ${parts_for_classfile} source testing_sources verify)
set(parts_for_model ${parts_for_verify} model)
set(parts_for_heap ${parts_for_model} heap)
set(parts_for_source ${parts_for_classfile} source testing_sources ${classload_source_components})
set(parts_for_jni ${classload_core_parts} ${classload_testing_parts} jni)
set(parts_for_jit ${classload_core_parts} ${classload_testing_parts} jit)
set(parts_for_generated ${parts_for_jit})
set(parts_for_others ${classload_core_parts} ${classload_source_components} ${classload_testing_parts})

# Machine code runs only on x86-64, and not under TSan, which cannot see it.
if(classload_jit_component AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set(runs_machine_code TRUE)
else()
  set(tests_of_jit "[anywhere]")
endif()

# One executable, test_<folder>, for each folder that holds a *_test.cpp.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
if(NOT classload_jni_component)
  list(REMOVE_ITEM folders jni)
endif()
if(NOT classload_jit_component)
  list(REMOVE_ITEM folders jit generated)
endif()
foreach(folder IN LISTS folders)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  classload_units(sources ${CMAKE_CURRENT_SOURCE_DIR} ${files})
  add_executable(test_${folder} ${sources})
  if(DEFINED parts_for_${folder})
    classload_link_parts(test_${folder} ${parts_for_${folder}})
  else()
    classload_link_parts(test_${folder} ${parts_for_others})
  endif()
  target_link_libraries(test_${folder} PRIVATE test_support)
  add_test(NAME unit/${folder} COMMAND test_${folder} ${tests_of_${folder}})
  set_tests_properties(unit/${folder} PROPERTIES LABELS unit)
endforeach()
add_dependencies(test_agents classload_cli)
add_dependencies(test_cli classload_cli)
add_dependencies(test_gate classload_cli)
add_dependencies(test_jdk classload_cli)
add_dependencies(test_reports classload_cli)
if(TARGET test_jit)
  add_dependencies(test_jit classload_cli)
endif()

# The command with a warm store; see tools/warm_store.cpp.
get_target_property(command_libraries classload_cli LINK_LIBRARIES)
add_executable(classload-warm tools/warm_store.cpp $<TARGET_OBJECTS:classload_cli>)
target_link_libraries(classload-warm PRIVATE ${command_libraries})
target_link_options(classload-warm PRIVATE LINKER:--wrap=main)
add_dependencies(classload-warm classload_cli)

# See allocation/shortage.hpp.
target_link_options(test_allocation PRIVATE LINKER:--wrap=_Znwm,--wrap=malloc,--wrap=calloc,--wrap=mmap)

# The tests of these folders start threads, so CI runs them under TSan.
foreach(folder agents api border diagnose_loaders heap jdk link loader loader_graphs modules network os plugins processes sharing
               source testing)
  set_property(TEST unit/${folder} APPEND PROPERTY LABELS threads)
endforeach()

# The sanitizers check our C++, which hardly differs among the JDKs, and these tests would take them too long on all.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set_tests_properties(unit/plugins unit/processes PROPERTIES ENVIRONMENT CLASSLOAD_TEST_JDKS=)
endif()

# classload_add_stress_test(<name> <command>...) runs a command with a collection at every 20th allocation.
function(classload_add_stress_test name)
  add_test(NAME ${name}-under-collector-stress COMMAND ${ARGN})
  set_tests_properties(${name}-under-collector-stress PROPERTIES LABELS stress ENVIRONMENT CLASSLOAD_GC_STRESS=20)
endfunction()
foreach(folder api border loader_graphs modules)
  classload_add_stress_test(unit/${folder} test_${folder} "~[long]")
endforeach()

if(classload_jni_component)
  include(jni/libraries.cmake)
endif()
include(hosts.cmake)
include(cases.cmake)
if(runs_machine_code)
  include(compiled.cmake)
endif()
include(project.cmake)
