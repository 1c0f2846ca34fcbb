// The host of library.cpp with the compiler on: library_with_jit JOB JAR...
#include <classload/classload.hpp>
#include <classload/jit.hpp>

#include <cstdio>

int main(int count, char** arguments) try {
  if (count < 3) return 2;
  const classload::Runtime runtime{{.classPath = std::vector<std::string>(arguments + 2, arguments + count),
                                    .extensions = {classload::jit::extension()}}};
  std::puts(runtime.systemLoader()->loadClass(arguments[1]).callStatic<std::string>("answer").c_str());
  return std::fflush(stdout);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
