// A Runtime with a module path, as docs/modules.md shows it.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime({.addModules = {"acme.loud"}, .modulePath = {"loud.jar", "quiet.jar"}});
  const cl::Object voice = runtime.systemLoader()->services("java.util.function.UnaryOperator").at(0);
  std::cout << voice.call<std::string>("apply", "Hello") << '\n';
}
