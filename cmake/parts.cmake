# Each folder of src/ is compiled once, into an object library named classload_<part>. The libraries, the command and
# the tests are all put together from these, so that the tests reach internals which a shared build hides.

set(classload_core_parts os base classfile source verify model heap loader link runtime interp jdk api containers diagnose)
set(classload_source_components http sqlite crypto)
set(classload_testing_parts testing_builder testing_sources testing)

# classload_add_part(<part> <folder of src> [<subfolder that is a part of its own>...])
function(classload_add_part part folder)
  set(root ${PROJECT_SOURCE_DIR}/src)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/${folder}/*.cpp)
  foreach(subfolder IN LISTS ARGN)
    list(FILTER files EXCLUDE REGEX "^${folder}/${subfolder}/")
  endforeach()
  classload_units(sources ${root} ${files})
  add_library(classload_${part} OBJECT ${sources})
  target_include_directories(classload_${part} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(classload_${part} PUBLIC ${classload_core_needs} ${classload_${part}_needs})
endfunction()

# classload_link_parts(<target> <part>...) puts the parts' objects into the target and lets it include their headers.
function(classload_link_parts target)
  foreach(part IN LISTS ARGN)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:classload_${part}>)
  endforeach()
endfunction()

foreach(part IN LISTS classload_core_parts)
  classload_add_part(${part} ${part} ${classload_source_components})
endforeach()
foreach(part IN LISTS classload_source_components)
  classload_add_part(${part} source/${part})
endforeach()

if(classload_jni_component)
  classload_add_part(jni jni)
  target_include_directories(classload_jni SYSTEM PRIVATE ${CLASSLOAD_JNI_INCLUDE} ${CLASSLOAD_JNI_INCLUDE}/linux)
  target_compile_definitions(classload_jni PRIVATE CLASSLOAD_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
endif()

if(classload_jit_component)
  classload_add_part(jit jit)
  # Folding a constant must give the bits that the interpreter computes.
  target_compile_options(classload_jit PRIVATE -ffp-contract=off)
endif()

# Most of the test kit needs no Runtime, and serves the tests of the early parts too.
classload_add_part(testing_builder testing/builder)
classload_add_part(testing_sources testing/sources)
classload_add_part(testing testing builder sources)

# The loops that every class and every call go through gain from -O3's inlining and from aligned code. Elsewhere both
# only cost size. Clang has no -falign-jumps, so its tools would warn of it when they read GCC's commands.
foreach(part IN LISTS classload_core_parts)
  if(part MATCHES "^(base|classfile|verify|heap|runtime|interp)$")
    set(options -O3)
  else()
    set(options -falign-functions=1 "$<$<CXX_COMPILER_ID:GNU>:-falign-jumps=1;-Wno-ignored-optimization-argument>")
  endif()
  target_compile_options(classload_${part} PRIVATE "$<$<CONFIG:Release>:${options}>")
endforeach()

# classload_optimize_folders(<flag> <folder of src>...) overrides the level of optimization for some folders of a part.
function(classload_optimize_folders flag)
  foreach(folder IN LISTS ARGN)
    file(GLOB files ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
    string(MAKE_C_IDENTIFIER ${folder} unit)
    set_source_files_properties(${files} ${CMAKE_CURRENT_BINARY_DIR}/units/${unit}.cpp
      PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:${flag}>)
  endforeach()
endfunction()

# Loading a class needs none of these.
classload_optimize_folders(-O2 classfile/assembler classfile/editor classfile/view)
# These folders run seldom or wait for system calls, so they are compiled for size. Measure before adding one: -Os
# calls even string_view's members, and the linker may give its copy of an inline function to every caller.
classload_optimize_folders(-Os os source/module source/signing loader/layers jdk/agents jdk/boot jdk/contract jdk/layers
  jdk/management jdk/plugins jdk/plugins/leftovers jdk/security api/layers)

if(BUILD_SHARED_LIBS)
  target_compile_definitions(classload_base PRIVATE CLASSLOAD_SHARED_BUILD) # see src/base/memory_pool.cpp
endif()

# StrictMath's results are fixed to the bit, so no multiplication and addition may be fused.
target_compile_options(classload_jdk PRIVATE -ffp-contract=off)

# A fiber's first functions never return. Compiled with a sanitizer, they would leave ASan's red zones on a stack that is
# used again, and entries on TSan's record of calls until that overflows.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/os/stack/stack.cpp ${CMAKE_CURRENT_BINARY_DIR}/units/os_stack.cpp
  PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
