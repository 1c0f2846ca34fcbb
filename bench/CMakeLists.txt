# The programs that ./run times. Only `./dev bench` builds them.
find_package(benchmark REQUIRED)

# HotSpot, the baseline, is that of the JDK whose javac the build uses.
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} jdk)
cmake_path(GET jdk PARENT_PATH jdk)
cmake_path(GET jdk PARENT_PATH jdk)
add_library(bench_hotspot INTERFACE)
target_include_directories(bench_hotspot SYSTEM INTERFACE ${jdk}/include ${jdk}/include/linux)
target_compile_definitions(bench_hotspot INTERFACE CLASSLOAD_BENCH_JDK="${jdk}")
target_link_libraries(bench_hotspot INTERFACE ${CMAKE_DL_LIBS})

add_custom_target(benchmarks DEPENDS classload_cli)
function(classload_add_benchmark source)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
  add_dependencies(benchmarks bench_${name})
endfunction()

classload_add_benchmark(embedding.cpp classload::classload bench_hotspot benchmark::benchmark_main)
classload_add_benchmark(border.cpp classload::classload bench_hotspot benchmark::benchmark_main)
classload_add_benchmark(fresh_runtime.cpp classload::testing bench_hotspot benchmark::benchmark_main)
classload_add_benchmark(scan.cpp classload::classload)
classload_add_benchmark(growth.cpp classload::testing)
classload_add_benchmark(first_answer/with_classload.cpp classload::classload)
classload_add_benchmark(first_answer/with_jni.cpp bench_hotspot)
classload_add_benchmark(first_answer/library.cpp classload::classload)
classload_add_benchmark(further.cpp classload::classload)
