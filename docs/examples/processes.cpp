// The sample of docs/processes.md.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime;
  const cl::Plugin archiver{cl::UrlClassLoader::create("archiver", runtime.systemLoader(), {"archiver.jar"}),
                            {.permissions = {.variables = {{"LANG", "C"}}, .programs = {"/bin/tar"}}}};
  const cl::Class type = archiver.loader()->loadClass("acme.Archiver");
  std::cout << type.callStatic<std::string>("run", "tar") << '\n';
  std::cout << type.callStatic<std::string>("run", "/bin/sh") << '\n';
}
