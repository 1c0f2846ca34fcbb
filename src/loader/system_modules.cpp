#include "loader/system_modules.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "classfile/opcodes.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kJavaBase = "java.base";
constexpr std::string_view kModuleInfo = "module-info.class";
/// Bounds the cache of packages that are not in the JDK, since a guest can ask for any number of names.
constexpr std::size_t kMostRememberedPackages = 16384;

using NameSet = std::set<std::string, std::less<>>;

/// The strings that the code of `file` pushes before it stores them in the field, or returns them from the method,
/// called `listName`.
NameSet stringsListedAs(const ClassFile& file, std::string_view listName) {
  for (const MethodInfo& method : file.methods) {
    if (method.codeAt == 0) continue;
    const ByteSpan code = file.code(method).bytecode;
    NameSet strings;
    for (std::size_t at = 0, length = 0; at < code.size() && (length = instructionLength(code, at)) != 0;
         at += length) {
      const Opcode opcode{code[at]};
      if (opcode == Opcode::Ldc || opcode == Opcode::LdcW) {
        const std::size_t index = opcode == Opcode::Ldc ? code[at + 1] : readU2(&code[at + 1]);
        if (file.pool.tag(index) == Tag::String) strings.emplace(file.pool.string(index));
      } else if (opcode == Opcode::Putstatic && file.pool.tag(readU2(&code[at + 1])) == Tag::Fieldref) {
        if (file.pool.member(readU2(&code[at + 1])).name == listName) return strings;
        strings.clear();
      }
    }
    if (method.name == listName && !strings.empty()) return strings;
  }
  return {};
}

std::vector<std::string_view> splitAtCommas(std::string_view list) {
  std::vector<std::string_view> items;
  for (std::size_t start = 0; start < list.size(); start += items.back().size() + 1) {
    items.push_back(list.substr(start, list.find(',', start) - start));
  }
  return items;
}

}  // namespace

SystemModules::SystemModules(Loaders& loaders, std::unique_ptr<Jimage> image)
    : loaders_(loaders),
      image_(std::move(image)),
      javaBase_(std::make_unique<Module>(loaders.bootstrap(), std::string(kJavaBase), false, this)) {}

SystemModules::~SystemModules() = default;

Module* SystemModules::find(std::string_view name) {
  if (name == kJavaBase) return javaBase_.get();
  if (!isInImage(name)) return nullptr;
  const std::lock_guard guard(mutex_);
  if (const auto known = modules_.find(name); known != modules_.end()) return known->second.get();
  auto module =
      isInBootLayer(name) ? std::make_unique<Module>(loaderFor(name), std::string(name), false, this) : nullptr;
  return modules_.emplace(name, std::move(module)).first->second.get();
}

Module* SystemModules::ownerOf(std::string_view package) {
  if (!image_) return nullptr;
  if (const PackageOwner* known = owners_.find(package)) return known->module;
  Module* module = find(image_->moduleOf(package));
  if (module != nullptr || owners_.size() < kMostRememberedPackages) {
    owners_.insert(arena_.make<PackageOwner>(PackageOwner{arena_.copyText(package), module}));
  }
  return module;
}

std::vector<Module*> SystemModules::all() {
  if (!image_) return {javaBase_.get()};
  std::vector<Module*> found;
  for (const std::string_view name : image_->modules()) {
    if (Module* module = find(name)) found.push_back(module);
  }
  return found;
}

bool SystemModules::isInImage(std::string_view name) const {
  return image_ && !name.empty() && image_->contains(name, kModuleInfo);
}

const ModuleDeclaration& SystemModules::declarationOf(std::string_view name) {
  const std::lock_guard guard(mutex_);
  if (const auto known = declarations_.find(name); known != declarations_.end()) return known->second;
  std::optional<Bytes> bytes = image_->read(name, kModuleInfo);
  if (!bytes) throw SourceError(concat(image_->file(), " lacks the module ", name));
  try {
    return declarations_.try_emplace(std::string(name), std::move(*bytes)).first->second;
  } catch (const ClassFormatError& error) {
    throw SourceError(concat(image_->file(), " has a damaged module ", name, ": ", error.message()));
  }
}

bool SystemModules::requiresModule(std::string_view reader, std::string_view other) {
  const std::vector<ModuleRequires>& required = declarationOf(reader).requirements;
  return std::any_of(required.begin(), required.end(), [&](const auto& it) { return passesOn(it.module, other); });
}

/// Whether a module that requires `module` also reads `other`.
bool SystemModules::passesOn(std::string_view module, std::string_view other) {
  std::vector<std::string_view> reached{module};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (reached[next] == other) return true;
    if (!isInImage(reached[next])) continue;
    for (const ModuleRequires& required : declarationOf(reached[next]).requirements) {
      const bool isNew = std::find(reached.begin(), reached.end(), required.module) == reached.end();
      if (required.isTransitive && isNew) reached.push_back(required.module);
    }
  }
  return false;
}

// JEP 261: the roots for a program on the class path are the modules that export a package to all.
bool SystemModules::isRoot(std::string_view name) {
  const ModuleDeclaration& declared = declarationOf(name);
  if (addedRoots_.contains(name)) return true;
  if (addedRoots_.contains("ALL-SYSTEM")) return declared.info.isResolvedByDefault();
  return declared.info.isResolvedByDefault() && std::any_of(declared.exports.begin(), declared.exports.end(),
                                                            [](const auto& it) { return it.targets.empty(); });
}

bool SystemModules::isInBootLayer(std::string_view name) {
  if (isRoot(name)) return true;
  if (resolved_.empty()) resolveBootLayer();
  return resolved_.contains(name);
}

/// The roots, what they require, and the providers of the services that any of those use.
void SystemModules::resolveBootLayer() {
  std::vector<std::string_view> pending;
  std::multimap<std::string_view, std::string_view> providers;
  for (const std::string_view name : image_->modules()) {
    if (isRoot(name)) pending.push_back(name);
    for (const ModuleProvides& provided : declarationOf(name).info.provides())
      providers.emplace(provided.service, name);
  }
  Names resolved;
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    if (!resolved.emplace(name).second) continue;
    const ModuleDeclaration& declared = declarationOf(name);
    for (const ModuleRequires& required : declared.requirements) {
      if (!required.isStatic) pending.push_back(required.module);
    }
    for (const std::string_view service : declared.info.uses()) {
      for (auto [at, end] = providers.equal_range(service); at != end; ++at) pending.push_back(at->second);
    }
  }
  resolved_ = std::move(resolved);
}

// Which loader has which module is written only in the code of one class, whose place changed after JDK 11.
void SystemModules::readLoaderMap() {
  std::optional<Bytes> bytes = image_->read(kJavaBase, "jdk/internal/module/ModuleLoaderMap$Modules.class");
  if (!bytes) bytes = image_->read(kJavaBase, "jdk/internal/module/ModuleLoaderMap.class");
  if (bytes) {
    Arena scratch;
    const ParseOptions options{.highestMajorVersion = loaders_.highestMajorVersion()};
    const ClassFile file = parseClassFile(std::move(*bytes), options, scratch, loaders_.bootstrap().space().symbols());
    platformModules_ = stringsListedAs(file, "platformModules");
    bootModules_ = stringsListedAs(file, "bootModules");
  }
  if (bootModules_.empty()) throw SourceError(concat(image_->file(), " does not say which loader has which module"));
}

Loader& SystemModules::loaderFor(std::string_view name) {
  if (bootModules_.empty()) readLoaderMap();
  if (bootModules_.contains(name)) return loaders_.bootstrap();
  return platformModules_.contains(name) ? loaders_.platform() : loaders_.system();
}

void SystemModules::addRoots(std::string_view list) {
  for (const std::string_view name : splitAtCommas(list)) {
    const bool isKeyword = name == "ALL-SYSTEM" || name == "ALL-DEFAULT";
    if (image_ && !isKeyword && !isInImage(name))
      throw Error(concat("Module ", name, " not found in ", image_->file()));
    addedRoots_.emplace(name);
  }
}

void SystemModules::applyFlag(std::string_view value, bool opens) {
  const std::size_t slash = value.find('/');
  const std::size_t equals = value.find('=');
  if (slash == 0 || equals == std::string_view::npos || slash >= equals || slash + 1 == equals ||
      equals + 1 == value.size()) {
    throw Error(
        concat(opens ? "--add-opens" : "--add-exports", " needs MODULE/PACKAGE=TARGET[,TARGET], not \"", value, '"'));
  }
  Module* module = find(value.substr(0, slash));
  const std::string package = internalName(value.substr(slash + 1, equals - slash - 1));
  if (module == nullptr || !module->contains(package)) return;

  const auto share = [&](Audience to) { opens ? module->addOpens(package, to) : module->addExports(package, to); };
  for (const std::string_view target : splitAtCommas(value.substr(equals + 1))) {
    if (target == "ALL-UNNAMED") {
      share(Audience::allUnnamed());
    } else if (const Module* named = find(target)) {
      share(*named);
    }
  }
}

}  // namespace classload::vm
