#include "source/module/module_declaration.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "classfile/modified_utf8.hpp"
#include "source/module/java_names.hpp"

namespace classload::vm {
namespace {

using NameSet = std::set<std::string_view>;

void requireNew(NameSet& seen, std::string_view name, std::string_view before, std::string_view after) {
  if (!seen.insert(name).second) refuseDescriptor(concat(before, dotted(name), after));
}

void checkFileVersion(const ModuleInfo& info, int release) {
  constexpr int kMajorVersionOfJava9 = 53;
  constexpr int kFirstWithPreviews = 56;
  const int major = info.majorVersion();
  const int minor = info.minorVersion();
  const int highest = kMajorVersionOfJava9 + release - 9;
  const bool isMinorValid = major < kFirstWithPreviews || minor == 0 || minor == UINT16_MAX;
  if (major < kMajorVersionOfJava9 || major > highest || !isMinorValid) {
    refuseDescriptor(concat("Unsupported major.minor version ", major, '.', minor));
  }
}

void checkRequirements(const ModuleDeclaration& module, const ModuleInfo& info, int release) {
  constexpr int kMajorVersionOfJava10 = 54;
  constexpr int kFirstWithTransitiveBase = 24;
  NameSet seen;
  for (const ModuleRequires& required : module.requirements) {
    if (required.module == module.name) refuseDescriptor("Dependence on self");
    requireNew(seen, required.module, "Dependence upon ", " already declared");
    const bool isWronglyTransitive = required.isTransitive && release < kFirstWithTransitiveBase;
    if (required.module == kJavaBaseName && info.majorVersion() >= kMajorVersionOfJava10 &&
        (isWronglyTransitive || required.isStatic)) {
      refuseDescriptor(concat("The requires entry for java.base has ",
                              isWronglyTransitive ? "ACC_TRANSITIVE" : "ACC_STATIC_PHASE", " set"));
    }
  }
  if (module.name != kJavaBaseName && !seen.contains(kJavaBaseName)) {
    refuseDescriptor("The requires table must have an entry for java.base");
  }
}

void checkSharedPackages(const std::vector<ModuleExports>& table, std::string_view kind) {
  NameSet packages;
  for (const ModuleExports& entry : table) {
    requireNew(packages, entry.package, kind, " already declared");
    NameSet targets;
    for (const std::string_view target : entry.targets) {
      requireNew(targets, target, concat(dotted(entry.package), " is shared with "), " more than once");
    }
  }
}

std::string_view requirePackageOf(std::string_view className) {
  if (packageOf(className).empty()) refuseDescriptor(concat(className, ": unnamed package"));
  return packageOf(className);
}

void checkServices(const ModuleDeclaration& module) {
  NameSet used;
  for (const std::string_view service : module.uses) {
    requireJavaName(dotted(service), "service type name");
    requirePackageOf(service);
    requireNew(used, service, "Dependence upon service ", " already declared");
  }
  NameSet provided;
  for (const ModuleProvides& entry : module.provides) {
    requirePackageOf(entry.service);
    if (entry.providers.empty()) refuseDescriptor("Empty providers set");
    requireNew(provided, entry.service, "Providers of service ", " already declared");
  }
}

/// The packages that the declaration itself names, all of which the module must have.
NameSet packagesNamedIn(const ModuleDeclaration& module) {
  NameSet named;
  for (const ModuleExports& entry : module.exports) named.insert(entry.package);
  for (const ModuleExports& entry : module.opens) named.insert(entry.package);
  for (const ModuleProvides& entry : module.provides) {
    for (const std::string_view provider : entry.providers) named.insert(requirePackageOf(provider));
  }
  if (!module.mainClass.empty()) named.insert(requirePackageOf(module.mainClass));
  return named;
}

void findPackages(ModuleDeclaration& module, const ModuleInfo& info, const FileList& files) {
  for (const std::string_view package : info.packages()) {
    if (module.packages.emplace(package).second) continue;
    refuseDescriptor(concat("Package ", dotted(package), " in ModulePackages attribute more than once"));
  }
  if (!info.listsPackages() && files) addPackagesOf(*files, module);
  for (const std::string_view package : packagesNamedIn(module)) {
    if (!module.packages.emplace(package).second || (!info.listsPackages() && !files)) continue;
    refuseDescriptor(
        concat("Package ", dotted(package),
               info.listsPackages() ? " missing from ModulePackages class file attribute" : " not found in module"));
  }
}

}  // namespace

ModuleDeclaration::ModuleDeclaration(Bytes moduleInfo) : file(std::move(moduleInfo)) {
  const ModuleInfo info(file);
  name = info.name();
  version = info.version();
  mainClass = info.mainClass();
  isOpen = info.isOpen();
  isResolvedByDefault = info.isResolvedByDefault();
  isIncubating = info.isIncubating();
  requirements = info.requiredModules();
  exports = info.exports();
  opens = info.opens();
  uses = info.uses();
  provides = info.provides();
}

bool ModuleDeclaration::exportsTo(std::string_view package, std::string_view reader) const {
  if (isAutomatic) return packages.contains(package);
  const auto entry = std::ranges::find(exports, package, &ModuleExports::package);
  return entry != exports.end() && (entry->targets.empty() || std::ranges::count(entry->targets, reader) != 0);
}

bool ModuleDeclaration::providesService(std::string_view service) const {
  return std::ranges::find(provides, service, &ModuleProvides::service) != provides.end();
}

void refuseDescriptor(std::string_view problem) {
  throwJava("java.lang.module.InvalidModuleDescriptorException", modifiedToUtf8(problem));
}

void addPackagesOf(const std::vector<std::string>& files, ModuleDeclaration& module, bool isPatch) {
  std::string_view previous;
  for (const std::string& file : files) {
    const bool isClass = file.ends_with(".class");
    const std::string_view folder = packageOf(file);
    if (folder.empty() && isClass && file != kModuleInfoPath && !isPatch) {
      refuseDescriptor(
          concat(utf8ToModified(file), " found in top-level directory (unnamed package not allowed in module)"));
    }
    const bool isHidden = !isClass && file.find("/.", folder.size()) != std::string::npos;
    if (folder == previous || isHidden || (module.isAutomatic && !isClass)) continue;
    previous = folder;
    std::string package = utf8ToModified(folder);
    if (isJavaName(package, '/')) module.packages.insert(std::move(package));
  }
}

ModuleDeclaration readExplicitModule(Bytes moduleInfo, const FileList& files, int release) try {
  const ModuleInfo info(moduleInfo);
  checkFileVersion(info, release);
  info.checkFormat();
  ModuleDeclaration module(std::move(moduleInfo));
  checkRequirements(module, info, release);
  checkSharedPackages(module.exports, "Exported package ");
  if (module.isOpen && !module.opens.empty()) refuseDescriptor("The opens table for an open module must be 0 length");
  checkSharedPackages(module.opens, "Open package ");
  checkServices(module);
  findPackages(module, info, files);
  return module;
} catch (const JavaException& error) {
  refuseDescriptor(utf8ToModified(error.message()));
}

}  // namespace classload::vm
