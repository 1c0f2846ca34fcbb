#include "diagnose/check/declared_classes.hpp"

#include "classfile/modified_utf8.hpp"
#include "loader/loaders.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {
namespace {

bool hasClassFile(const Module& module, const std::string& className) {
  const std::string name = internalName(className);
  return module.contains(packageOf(name)) && !module.contents()->locate(modifiedToUtf8(name) + ".class", 1).empty();
}

/// Empty unless `module` is the main module and has a main class.
std::string classToRunIn(Loaders& loaders, const Module& module) {
  const bool isMain = module.isInBootLayer() && module.name() == loaders.settings().modules.mainModule;
  return isMain ? loaders.modules().mainClass() : "";
}

}  // namespace

std::vector<Problem> findAbsentDeclaredClasses(Mutator& mutator, Loader& loader) {
  std::vector<Problem> problems;
  for (const Module* module : namedModulesOf(loader)) {
    if (module->isSystem()) continue;  // its contents are only a patch
    const std::string mainClass = classToRunIn(mutator.world().get<Loaders>(), *module);
    const SafeRegion safe(mutator);
    const auto require = [&](const std::string& className, const std::string& javaType, const std::string& message,
                             FindingKind kind) {
      if (hasClassFile(*module, className)) return;
      const Place place = placeOf(loader, {module->contents(), module}, *module->resolved()->found->element);
      problems.push_back({Problem::Step::Class,
                          JavaException(javaType, message),
                          className,
                          {.className = "module-info", .place = place},
                          &loader});
      problems.back().kind = kind;
    };
    for (const ModuleProvides& provided : module->declaration()->provides) {
      for (const std::string_view provider : provided.providers) {
        require(binaryName(provider), "java.util.ServiceConfigurationError",
                concat(binaryName(provided.service), ": Provider ", binaryName(provider), " not found"),
                FindingKind::BrokenService);
      }
    }
    if (mainClass.empty()) continue;
    require(mainClass, "java.lang.ClassNotFoundException",
            concat("Could not find or load main class ", mainClass, " in module ", module->name()),
            FindingKind::BrokenClass);
  }
  return problems;
}

}  // namespace classload::vm
