// The answers of `classload check` and `classload explain`, as data.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  // The plug-in needs commons-codec.jar, which nobody has been given.
  const cl::Runtime runtime;
  auto plugins = cl::UrlClassLoader::create("plugins", runtime.systemLoader(), {"greeter.jar"});

  const cl::CheckReport report = cl::check({plugins});
  for (const cl::Finding& finding : report.findings) {
    std::cout << finding.title << ' ' << finding.subject << ", used in " << finding.uses.size() << " places\n";
  }
  const cl::Explanation why = cl::explain(*plugins, "demo.Greeter");
  if (why.winner) std::cout << "from " << why.winner->text() << '\n';

  const cl::CheckReport reached = cl::check({plugins}, {.entryClasses = {"demo.Greeter"}});
  const std::vector<cl::Verdict> preloaded = cl::preload(*plugins, {.entryClasses = {"demo.Greeter"}});

  return report.findings.size() == 1 && why.winner && reached.findings.size() == 1 && preloaded.size() == 1 ? 0 : 1;
}
