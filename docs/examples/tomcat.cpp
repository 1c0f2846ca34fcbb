// Loads a class as Tomcat would for one of its applications.
#include <classload/classload.hpp>
#include <classload/tomcat.hpp>

#include <filesystem>
#include <iostream>

namespace cl = classload;

int main() {
  const std::string base = "tomcat-base";
  const std::string home = "tomcat-base";
  std::filesystem::create_directories(base + "/webapps/shop/WEB-INF/lib");
  std::filesystem::copy("commons-codec.jar", base + "/webapps/shop/WEB-INF/lib",
                        std::filesystem::copy_options::overwrite_existing);
  cl::Runtime runtime{{}};

  const cl::TomcatTree tree = cl::TomcatTree::open(runtime.systemLoader(), base, {.home = home});
  for (const std::string& warning : tree.warnings) std::cerr << warning << '\n';
  const cl::Class hex = tree.webapps.at("shop")->loadClass("org.apache.commons.codec.binary.Hex");

  return hex.loader() == tree.webapps.at("shop") ? 0 : 1;
}
