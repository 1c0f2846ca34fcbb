#include "loader/class_access.hpp"

#include <array>
#include <charconv>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/versions.hpp"
#include "loader/definition.hpp"
#include "loader/error_facts.hpp"
#include "loader/modules.hpp"
#include "source/module/module_declaration.hpp"

namespace classload::vm {
namespace {

const RuntimeClass& elementOf(const RuntimeClass& type) {
  const RuntimeClass* element = &type;
  while (element->isArray()) element = element->component;
  return *element;
}

ClassAccess moduleAccessTo(const RuntimeClass& target, const RuntimeClass& user) {
  const Module& from = moduleOf(user);
  const Module& to = moduleOf(target);
  // The JDK is consistent with itself; taking its word saves decoding its module-infos at start-up.
  if (&from == &to || user.origin->isClassLibrary) return ClassAccess::Allowed;
  if (!from.canRead(to)) return ClassAccess::ModuleNotRead;
  Package& package = *target.package;
  if (package.knownPublic.load(std::memory_order_relaxed)) return ClassAccess::Allowed;
  if (to.exports(package.name, Audience::everyone())) {
    package.knownPublic.store(true, std::memory_order_relaxed);
    return ClassAccess::Allowed;
  }
  return to.exports(package.name, from) ? ClassAccess::Allowed : ClassAccess::NotExported;
}

std::string hexIdOf(const Loader& loader) {
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), loader.id(), 16).ptr};
}

std::string describeModule(const Module& module) {
  return module.isNamed() ? "module " + module.name() : "unnamed module";
}

std::string identifyModule(const Module& module) {
  return module.isNamed() ? describeModule(module) : "unnamed module @0x" + hexIdOf(module.loader());
}

std::string describeHome(const RuntimeClass& type) {
  const Module& module = moduleOf(type);
  const ModuleDeclaration* declared = module.isSystem() ? nullptr : module.declaration();
  const std::string version = declared != nullptr && !declared->version.empty() ? '@' + declared->version : "";
  return concat(describeModule(module), version, " of loader ", describeLoader(type.loader()));
}

}  // namespace

ClassAccess accessTo(const RuntimeClass& target, const RuntimeClass& user) {
  const RuntimeClass& element = elementOf(target);
  if (element.isPrimitive() || inSameRuntimePackage(element, user)) return ClassAccess::Allowed;
  const ClassAccess access = element.flags.isPublic() ? moduleAccessTo(element, user) : ClassAccess::NotPublic;
  return access == ClassAccess::Allowed || isReflectionAccessor(user) ? ClassAccess::Allowed : access;
}

void checkClassAccess(const RuntimeClass& target, const RuntimeClass& user) {
  const RuntimeClass& element = elementOf(target);
  const ClassAccess access = accessTo(element, user);
  if (access == ClassAccess::Allowed) return;
  if (access != ClassAccess::NotPublic) refuseModuleAccess(access, element, user);
  if (haveRelaxedAccess(element, user)) return;
  throw IllegalAccessError(concat("failed to access class ", element.binaryName(), " from class ", user.binaryName(),
                                  " (", describePlaces(element, user), ')'));
}

void refuseModuleAccess(ClassAccess denial, const RuntimeClass& target, const RuntimeClass& user,
                        std::string_view prefix) {
  const std::string from = identifyModule(moduleOf(user));
  const std::string to = identifyModule(moduleOf(target));
  const std::string reason = denial == ClassAccess::ModuleNotRead
                                 ? concat(from, " does not read ", to)
                                 : concat(to, " does not export ", binaryName(target.package->name), " to ", from);
  const std::string message = concat(prefix, "class ", user.binaryName(), " (in ", from, ") cannot access class ",
                                     target.binaryName(), " (in ", to, ") because ", reason);
  const ModuleDenial facts{.user = moduleOf(user).name(),
                           .owner = moduleOf(target).name(),
                           .isExported = moduleOf(target).exports(target.package->name, moduleOf(user)),
                           .canFlagsNameBoth = canFlagsName(moduleOf(user)) && canFlagsName(moduleOf(target)),
                           .isOwnerOfJdk = target.origin->isClassLibrary};
  using Kind = ErrorFacts::Kind;
  throwWithFacts(IllegalAccessError(message),
                 {.kind = denial == ClassAccess::ModuleNotRead ? Kind::ModuleNotRead : Kind::PackageNotExported,
                  .subject = binaryName(target.package->name),
                  .denial = facts});
}

bool canFlagsName(const Module& module) { return !module.isNamed() || module.isInBootLayer(); }

bool isReflectionAccessor(const RuntimeClass& type) {
  if (type.lineage.size() < 2) return false;
  const RuntimeClass& root = *type.lineage[1];
  return root.name == "jdk/internal/reflect/MagicAccessorImpl" && root.origin->isClassLibrary;
}

bool haveRelaxedAccess(const RuntimeClass& one, const RuntimeClass& other) {
  const auto isOld = [](const RuntimeClass& type) {
    return type.file.exists() && type.file.outline().majorVersion < version::kJava5;
  };
  return one.origin == other.origin && one.loader().isBuiltIn() && isOld(one) && isOld(other);
}

std::string_view kindOf(const RuntimeClass& type) {
  if (type.isInterface()) return "interface";
  return type.flags.isAbstract() ? "abstract class" : "class";
}

std::string describeLoader(const Loader& loader) {
  if (loader.isBuiltIn()) return concat('\'', loader.name(), '\'');
  // A loader that Java code made without a name goes by that of its class, with no quotes.
  const bool isUnnamed = loader.object() != nullptr && loader.object()->type().binaryName() == loader.name();
  const std::string_view quote = isUnnamed ? "" : "'";
  return concat(quote, loader.name(), quote, " @", hexIdOf(loader));
}

std::string describePlace(const RuntimeClass& type) { return concat(type.binaryName(), " is in ", describeHome(type)); }

std::string describePlaceWithParent(const RuntimeClass& type) {
  const Loader& loader = type.loader();
  if (loader.isBuiltIn()) return describePlace(type);
  return concat(describePlace(type), ", parent loader ", describeLoader(*loader.parent()));
}

std::string describePlaces(const RuntimeClass& one, const RuntimeClass& other) {
  if (&moduleOf(one) != &moduleOf(other)) return concat(describePlace(one), "; ", describePlace(other));
  return concat(one.binaryName(), " and ", other.binaryName(), " are in ", describeHome(one));
}

std::string describeWithOrigin(const RuntimeClass& type) {
  return describeWithOrigin(type.binaryName(), type.loader(), type.origin->location);
}

std::string describeWithOrigin(std::string_view className, const Loader& loader, std::string_view location) {
  return concat(className, " (loader \"", loader.name(), location.empty() ? "\"" : "\", ", location, ')');
}

}  // namespace classload::vm
