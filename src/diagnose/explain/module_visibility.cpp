#include "diagnose/explain/module_visibility.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "diagnose/explain/module_survey.hpp"
#include "loader/class_access.hpp"
#include "loader/layers/configuration.hpp"
#include "loader/loaders.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {
namespace {

using Modules = std::vector<const Module*>;

SystemModules& bootLayerOf(const Mutator& mutator) { return mutator.world().get<Loaders>().modules(); }

/// Where `files` has the class; empty if it has none that can be read.
std::string locationIn(Mutator& mutator, const SearchPath& files, std::string_view className) {
  const SafeRegion safe(mutator);
  try {
    const std::optional<FoundFile> found = files.find(classFilePath(className));
    return found ? found->element->location : "";
  } catch (const JavaException&) {
    return {};
  } catch (const SourceError&) {
    return {};
  }
}

std::string listOf(const Modules& modules) {
  std::string text;
  for (const Module* module : modules) {
    text += concat(text.empty() ? "" : ", ", module->isNamed() ? module->name() : "classes outside modules");
  }
  return text;
}

/// How a flag names `modules`: by a placeholder if there are several.
std::string targetOfFlag(const Modules& modules) {
  if (modules.size() > 1) return "MODULE";
  return modules.front()->isNamed() ? modules.front()->name() : "ALL-UNNAMED";
}

std::string whyResolved(const ResolvedModule& module) {
  const std::string other = module.requiredBy != nullptr ? module.requiredBy->name() : "";
  switch (module.reason) {
    case ResolvedModule::Reason::Root: return "a root";
    case ResolvedModule::Reason::Required: return "required by " + other;
    case ResolvedModule::Reason::Provider: return concat("resolved for a service that ", other, " uses");
    case ResolvedModule::Reason::Automatic: return "resolved along with the automatic module " + other;
  }
  return {};
}

std::string introduce(const Module& module) {
  const ModuleDeclaration* declared = module.declaration();
  if (declared == nullptr) return "it is in module " + module.name();
  if (module.resolved() == nullptr || module.resolved()->found->isInImage()) {
    return "it is in the JDK's module " + module.name();
  }
  return concat("it is in ", declared->isAutomatic ? "the automatic module " : "module ", module.name(),
                declared->version.empty() ? "" : "@", declared->version, ", which is ",
                whyResolved(*module.resolved()));
}

/// The modules whose use of `owner` is of interest: the others of its layer, and those around `asked`. The JDK's own
/// are left out.
Modules possibleUsers(Mutator& mutator, Loader& asked, const Module& owner) {
  const ResolvedModule* own = owner.resolved();
  Modules users;
  for (const Loader* loader : mutator.world().get<Loaders>().all(mutator)) {
    for (const Module* module : namedModulesOf(*loader)) {
      const ResolvedModule* resolved = module->resolved();
      if (module == &owner || resolved == nullptr || resolved->found->isInImage()) continue;
      const bool isBetween = asked.isAtOrBelow(*loader) && (loader->isAtOrBelow(owner.loader()) || loader->isBuiltIn());
      if (isBetween || (own != nullptr && own->home == resolved->home)) users.push_back(module);
    }
  }
  users.push_back(&unnamedModuleOf(asked));
  return users;
}

}  // namespace

std::vector<std::string> describeVisibility(Mutator& mutator, Loader& asked, const RuntimeClass& type) {
  if (recordedPlaceOf(type).moduleName.empty()) return {};
  const Module& owner = moduleOf(type);
  const std::string package = binaryName(type.package->name);
  Modules allowed;
  Modules notReading;
  Modules notExportedTo;
  for (const Module* user : possibleUsers(mutator, asked, owner)) {
    const bool isExported = owner.exports(type.package->name, *user);
    if (!isExported) notExportedTo.push_back(user);
    if (!user->canRead(owner)) notReading.push_back(user);
    if (isExported && user->canRead(owner)) allowed.push_back(user);
  }
  const auto withFlag = [&](const std::string& sentence, const Modules& users, const std::string& flag) {
    const auto canBeNamed = [](const Module* module) { return canFlagsName(*module); };
    const bool applies = canBeNamed(&owner) && std::all_of(users.begin(), users.end(), canBeNamed);
    return applies ? concat(sentence, "; that needs ", flag) : sentence;
  };
  std::vector<std::string> sentences{introduce(owner)};
  if (!allowed.empty()) sentences.push_back(concat("the package ", package, " may be used by ", listOf(allowed)));
  if (!notExportedTo.empty()) {
    sentences.push_back(
        withFlag(concat("the package ", package, " is not exported to ", listOf(notExportedTo)), notExportedTo,
                 concat("--add-exports ", owner.name(), '/', package, '=', targetOfFlag(notExportedTo))));
  }
  if (!notReading.empty()) {
    sentences.push_back(withFlag("the module is not read by " + listOf(notReading), notReading,
                                 concat("--add-reads ", targetOfFlag(notReading), '=', owner.name())));
  }
  return sentences;
}

std::string_view unresolvedJdkModuleOf(Mutator& mutator, std::string_view className) {
  SystemModules& bootLayer = bootLayerOf(mutator);
  const std::string path = classFilePath(className);
  const Jimage* image = bootLayer.image();
  const std::string_view module = image != nullptr ? image->moduleOf(packageOf(path)) : "";
  return !module.empty() && bootLayer.find(module) == nullptr && image->contains(module, path) ? module : "";
}

std::vector<std::string> describeUnresolvedHolders(Mutator& mutator, std::string_view className) {
  std::vector<std::string> sentences;
  for (const Loader* loader : mutator.world().get<Loaders>().all(mutator)) {
    for (const UnusedModule& unused : unusedModulesOf(mutator, *loader)) {
      const std::string location = locationIn(mutator, *unused.found->contents, className);
      if (!location.empty()) sentences.push_back(concat(location, " has it, but ", unused.reason));
    }
  }
  if (const std::string_view ofJdk = unresolvedJdkModuleOf(mutator, className); !ofJdk.empty()) {
    sentences.push_back("the JDK has it, but " + describeUnresolved(ofJdk));
  }
  return sentences;
}

std::string describeHiddenCopy(Mutator& mutator, const Loader& asked, const Loader& holder, const OwnPath& path,
                               std::string_view className) {
  const std::string package(packageOf(internalName(className)));
  std::string reason;
  if (path.module == nullptr) {
    const Module* owner = holder.isBuiltIn() ? bootLayerOf(mutator).ownerOf(package) : nullptr;
    if (owner == nullptr) return {};
    reason = concat("its package belongs to module ", owner->name(),
                    ", so the class path is not searched; that needs --patch-module ", owner->name(), '=');
  } else if (!path.module->contains(package)) {
    reason = concat("the module-info of ", path.module->name(), " does not list its package");
  } else {
    const std::vector<Module*> users = namedModulesOf(asked);
    const auto reads = [&](const Module* user) { return user->canRead(*path.module); };
    const auto sees = [&](const Module* user) { return reads(user) && path.module->exports(package, *user); };
    if (users.empty() || asked.isBuiltIn() || std::any_of(users.begin(), users.end(), sees)) return {};
    const std::string names = listOf({users.begin(), users.end()});
    reason = std::any_of(users.begin(), users.end(), reads)
                 ? concat("module ", path.module->name(), " does not export ", binaryName(package), " to ", names)
                 : concat("module ", path.module->name(), " is not read by ", names);
  }
  const std::string location = locationIn(mutator, *path.files, className);
  if (location.empty()) return {};
  return concat(location, " (loader ", holder.name(), ") has it, but ", reason, path.module == nullptr ? location : "");
}

}  // namespace classload::vm
