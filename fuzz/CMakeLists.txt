# One libFuzzer program, fuzz_<name>, for each .cpp file here. The preset "fuzz" turns them on.
if(NOT CLASSLOAD_FUZZ)
  return()
endif()

classload_add_jars(jars_for_fuzzers ${CMAKE_CURRENT_SOURCE_DIR}/java)
if(NOT classload_jit_component)
  message(FATAL_ERROR "The fuzzers need the compiler, and so asmjit")
endif()

set(parts_for_execute jit)
file(GLOB fuzzers CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  add_dependencies(fuzz_${name} jars_for_fuzzers)
  classload_link_parts(fuzz_${name} ${classload_core_parts} ${parts_for_${name}})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
