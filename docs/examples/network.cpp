// The sample of docs/network.md.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime;
  const cl::Plugin server{cl::UrlClassLoader::create("server", runtime.systemLoader(), {"desk.jar"}),
                          {.permissions = {.listen = {"127.0.0.1:0"}}}};
  const int port = server.loader()->loadClass("acme.Desk").callStatic<int>("open");

  const cl::Plugin client{cl::UrlClassLoader::create("client", runtime.systemLoader(), {"desk.jar"}),
                          {.permissions = {.connect = {"localhost:" + std::to_string(port)}}}};
  for (const cl::Plugin* plugin : {&client, &server}) {
    std::cout << plugin->loader()->loadClass("acme.Desk").callStatic<std::string>("visit", port) << '\n';
  }
}
