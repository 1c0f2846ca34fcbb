// A Runtime and a Plugin that live until the process exits still run their shutdown hooks.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  static cl::Runtime runtime{{.classPath = {"tenant.jar"},
                              .out = [](std::string_view text) { std::cout << text; },
                              .shutdownGrace = std::chrono::minutes(1)}};
  static const cl::Plugin kPlugin{
      cl::UrlClassLoader::create("tenant", runtime.systemLoader(), {"tenant.jar"}, cl::Delegation::ChildFirst)};
  runtime.systemLoader()->loadClass("acme.Tenant").callStatic("open");
  kPlugin.loader()->loadClass("acme.Tenant").callStatic("open");
  std::cout << "main returns\n";
}
