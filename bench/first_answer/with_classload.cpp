// A host that prints one answer of a plug-in: with_classload LIBRARY.jar PLUGIN.jar
#include <classload/classload.hpp>

#include <cstdio>

int main(int count, char** arguments) try {
  if (count != 3) return 2;
  const classload::Runtime runtime{{.classPath = {arguments[1]}}};
  const auto plugins = classload::UrlClassLoader::create("plugins", runtime.systemLoader(), {arguments[2]});
  std::puts(plugins->loadClass("acme.Scrambler").newInstance().call<std::string>("encrypt", "a secret").c_str());
  return std::fflush(stdout);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
