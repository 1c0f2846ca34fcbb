// Turns the command into `classload-warm`, which takes every class from the shared store. Before main(), another
// Runtime loads, links and translates all classes of the path after -cp, and stays alive. See test/tools/compare.
#include <classload/classload.hpp>

#include <cstdio>
#include <span>
#include <string>

#include "api/access.hpp"
#include "interp/translation.hpp"
#include "source/path/search_path.hpp"

namespace classload::test {
namespace {

ClassPath classPathAmong(std::span<char*> arguments) {
  for (std::size_t at = 1; at < arguments.size(); ++at) {
    if (std::string_view(arguments[at - 1]) == "-cp") return ClassPath::parse(arguments[at]);
  }
  return {};
}

void warm(const Class& type) {
  type.link();
  vm::enterWith(type, [](vm::Thread& /*thread*/, vm::RuntimeClass& own) {
    for (vm::RuntimeMethod& method : own.methods) {
      if (method.info->codeAt != 0) vm::translate(method, false);
    }
  });
}

/// Returns how many classes have linked.
std::size_t warmAll(ClassLoader& loader, const ClassPath& path) {
  const vm::SearchPath files(path, {});
  std::size_t count = 0;
  for (const vm::PathElementPtr& element : files.elements()) {
    for (const std::string& file : files.list(*element).value_or(std::vector<std::string>())) {
      if (!file.ends_with(".class")) continue;
      try {
        warm(loader.loadClass(vm::dotted(file.substr(0, file.rfind('.')))));
        ++count;
      } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): the command is to find that out for itself
      }
    }
  }
  return count;
}

}  // namespace
}  // namespace classload::test

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming): the linker's
// names
extern "C" int __real_main(int count, char** arguments);

extern "C" int __wrap_main(int count, char** arguments) {
  const classload::ClassPath path = classload::test::classPathAmong({arguments, static_cast<std::size_t>(count)});
  const classload::Runtime neighbour({.classPath = path});
  std::fprintf(stderr, "%zu classes are in the store\n", classload::test::warmAll(*neighbour.systemLoader(), path));
  return __real_main(count, arguments);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
