// The README's host: it loads a plug-in whose library comes from the parent loader, and calls it.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime{{.classPath = {"commons-codec.jar"}}};
  auto plugins = cl::UrlClassLoader::create("plugins", runtime.systemLoader(), {"greeter.jar"});
  cl::Object greeter = plugins->loadClass("demo.Greeter").newInstance();
  std::cout << greeter.call<std::string>("greet", "C++") << '\n';
}
