// A Groovy script that calls back into the host.
#include <classload/classload.hpp>

#include <iostream>
#include <map>

namespace cl = classload;

int main() {
  cl::Runtime runtime;
  const cl::Plugin groovy{cl::UrlClassLoader::create("groovy", runtime.systemLoader(), {"groovy.jar"})};
  const cl::Object prices = groovy.loader()
                                ->loadClass("java.util.function.ToIntFunction")
                                .implement({
                                    {"applyAsInt", [](const std::string& item) { return item == "tea" ? 450 : 100; }},
                                });
  const cl::Object shell = groovy.loader()->loadClass("groovy.lang.GroovyShell").newInstance();
  shell.call("setVariable", "prices", prices);
  shell.call("setVariable", "cart", std::map<std::string, int>{{"tea", 2}, {"cup", 1}});
  std::cout << shell.call<int>("evaluate", "cart.collect { item, n -> n * prices.applyAsInt(item) }.sum()") << '\n';
}
