// Prints the classes of a class path that extend or implement a type: bench_scan CLASS_PATH TYPE
#include <classload/class_scan.hpp>

#include <cstdio>

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const classload::ClassScan scan(classload::ClassPath::parse(arguments[1]));
  for (const std::string& name : scan.subtypesOf(arguments[2])) std::puts(name.c_str());
}
