# Each *.cpp here is a Google Benchmark program, bench_<name>. `./dev bench` runs them through ./run.
find_package(benchmark REQUIRED)

# HotSpot, the baseline, is that of the JDK whose javac the build uses.
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} jdk)
cmake_path(GET jdk PARENT_PATH jdk)
cmake_path(GET jdk PARENT_PATH jdk)

file(GLOB benchmarks CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS benchmarks)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE classload::testing benchmark::benchmark_main ${CMAKE_DL_LIBS})
  target_include_directories(bench_${name} SYSTEM PRIVATE ${jdk}/include ${jdk}/include/linux)
  target_compile_definitions(bench_${name} PRIVATE CLASSLOAD_BENCH_JDK="${jdk}")
endforeach()
