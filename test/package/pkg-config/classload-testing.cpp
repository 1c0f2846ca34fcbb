#include <classload/classload.hpp>
#include <classload/testing/testing.hpp>

namespace cl = classload;

int main() {
  const auto source = cl::testing::sourceOf({cl::testing::ClassBuilder("t.A").staticField("n", 7)});
  cl::Runtime runtime{{.core = cl::Core::BuiltIn}};
  const auto loader = cl::UrlClassLoader::create("app", runtime.systemLoader(), {source});
  return loader->loadClass("t.A").getStatic<int>("n") == 7 ? 0 : 1;
}
