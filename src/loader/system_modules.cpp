#include "loader/system_modules.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "classfile/opcodes.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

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

}  // namespace

SystemModules::SystemModules(Loaders& loaders, std::unique_ptr<Jimage> image)
    : loaders_(loaders),
      image_(std::move(image)),
      javaBase_(std::make_unique<Module>(loaders.bootstrap(), std::string(kJavaBaseName), false, this)) {}

SystemModules::~SystemModules() = default;

Module* SystemModules::find(std::string_view name) {
  if (name == kJavaBaseName) return javaBase_.get();
  if (!isInImage(name)) {
    const ResolvedModule* onPath = isDefault_ ? nullptr : configuration_->find(name);
    return onPath != nullptr ? onPath->defined : nullptr;
  }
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
  for (const auto& [name, module] : configuration().modules()) found.push_back(module.defined);
  return found;
}

const Configuration& SystemModules::configuration() {
  const std::lock_guard guard(mutex_);
  if (!configuration_) configuration_.emplace(requestForBootLayer());
  for (auto& [name, module] : configuration_->modules()) {
    if (module.defined == nullptr) module.defined = find(name);
  }
  return *configuration_;
}

bool SystemModules::isInImage(std::string_view name) const {
  return image_ && !name.empty() && image_->contains(name, kModuleInfoPath);
}

const ModuleDeclaration& SystemModules::declarationOf(std::string_view name) { return fromImage(name).declared; }

FoundModule& SystemModules::fromImage(std::string_view name) {
  const std::lock_guard guard(mutex_);
  if (const auto known = inImage_.find(name); known != inImage_.end()) return known->second;
  std::optional<Bytes> bytes = image_->read(name, kModuleInfoPath);
  if (!bytes) throw SourceError(concat(image_->file(), " lacks the module ", name));
  try {
    return inImage_.emplace(name, FoundModule{ModuleDeclaration(std::move(*bytes)), concat("jrt:/", name)})
        .first->second;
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
bool SystemModules::isDefaultRoot(std::string_view name) {
  const ModuleDeclaration& declared = declarationOf(name);
  return declared.isResolvedByDefault && std::any_of(declared.exports.begin(), declared.exports.end(),
                                                     [](const auto& it) { return it.targets.empty(); });
}

bool SystemModules::isInBootLayer(std::string_view name) {
  if (isDefault_ && isDefaultRoot(name)) return true;
  if (!configuration_) configuration_.emplace(requestForBootLayer());
  return configuration_->find(name) != nullptr;
}

// Which loader has which module is written only in the code of one class, whose place changed after JDK 11.
void SystemModules::readLoaderMap() {
  std::optional<Bytes> bytes = image_->read(kJavaBaseName, "jdk/internal/module/ModuleLoaderMap$Modules.class");
  if (!bytes) bytes = image_->read(kJavaBaseName, "jdk/internal/module/ModuleLoaderMap.class");
  if (bytes) {
    Arena scratch;
    const ParseOptions options{.highestMajorVersion = loaders_.highestMajorVersion(), .checks = FormatChecks::None};
    const ClassFile file = parseClassFile(std::move(*bytes), options, scratch);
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

}  // namespace classload::vm
