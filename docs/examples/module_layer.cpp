// A layer of plug-in modules. Both have a class acme.voice.Voice, which neither exports.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime;
  cl::Plugin voices{
      cl::ModuleLayer::create("voices", runtime.systemLoader(), {"loud.jar", "quiet.jar"}, {.loaderPerModule = true})};

  for (const cl::Object& voice : voices.loader()->services("java.util.function.UnaryOperator")) {
    std::cout << voice.call<std::string>("apply", "Hello") << '\n';
  }
  std::cout << (voices.stop().unloaded ? "unloaded" : "still loaded") << '\n';

  try {
    cl::ModuleLayer::create("voices", runtime.systemLoader(), {"loud.jar"}, {.roots = {"acme.quiet"}});
  } catch (const cl::ModuleError& error) {
    std::cout << error.what() << '\n';
  }
}
