#include "jdk/boot/module_objects.hpp"

#include <algorithm>

#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/module_layer.hpp"
#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "loader/loading.hpp"
#include "loader/system_modules.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kModule = "java/lang/Module";

Ref newShell(Thread& thread, Module& module) {
  Ref loader = Jdk::of(thread).loaderObject(thread, module.loader());
  Ref shell = thread.newObject(bootClass(thread, kModule));
  shell->setPeer(&module);
  setField(shell, "name", internString(thread, newString(thread, module.name())));
  setField(shell, "loader", loader);
  setField(shell, "enableNativeAccess", module.loader().kind() < LoaderKind::System);
  return shell;
}

/// Only named modules have a peer.
Module& moduleBehind(Thread& thread, Ref object) {
  if (auto* named = requireNonNull(object)->peer<Module>()) return *named;
  return unnamedModuleOf(Jdk::of(thread).loaderOf(thread, getField(thread, object, "loader")));
}

/// Null unless `object` stands for a module that was resolved in C++.
Module* shellBehind(Ref object) {
  auto* module = object->peer<Module>();
  return module != nullptr && (module->isSystem() || module->resolved() != nullptr) ? module : nullptr;
}

/// The class library has two Module objects that stand for many.
Audience audienceOf(Thread& thread, Ref object) {
  if (object == getStatic(thread, requireNonNull(object)->type(), "EVERYONE_MODULE")) return Audience::everyone();
  if (object == getStatic(thread, object->type(), "ALL_UNNAMED_MODULE")) return Audience::allUnnamed();
  return moduleBehind(thread, object);
}

/// Empty if `name` cannot be a package's.
std::string packageNamed(Ref name) {
  const std::string text = toModifiedUtf8(requireNonNull(name));
  return text.find('/') == std::string::npos ? slashed(text) : std::string();
}

// The natives, through which the modules that Java code defines reach the graph.

void defineModule0(Thread& thread, Ref object, bool isOpen, Ref /*version*/, Ref /*location*/, Ref packageNames) {
  std::vector<std::string> packages;
  for (Ref name : packageNames->elements<Ref>()) packages.push_back(internalNameOf(name));
  Loader& loader = Jdk::of(thread).loaderOf(thread, getField(thread, object, "loader"));
  Module& module = defineModule(loader, toUtf8(getField(thread, object, "name")), isOpen, packages);
  object->setPeer(&module);
  module.adoptObject(object);
}

void addReads(Thread& thread, Ref from, Ref to) {
  moduleBehind(thread, from).addReads(to == nullptr ? Audience::allUnnamed() : audienceOf(thread, to));
}

void addExports(Thread& thread, Ref from, Ref package, Ref to) {
  moduleBehind(thread, from).addExports(packageNamed(package), audienceOf(thread, to));
}

void addExportsToAll(Thread& thread, Ref from, Ref package) {
  moduleBehind(thread, from).addExports(packageNamed(package), Audience::everyone());
}

void addExportsToAllUnnamed(Thread& thread, Ref from, Ref package) {
  moduleBehind(thread, from).addExports(packageNamed(package), Audience::allUnnamed());
}

// The methods that would read a shell's descriptor.

bool canRead(Thread& thread, const NativeCall& call, Ref self, Ref other) {
  const Module* shell = shellBehind(self);
  return shell != nullptr ? shell->canRead(moduleBehind(thread, other)) : call.runBytecode(thread).as<bool>();
}

bool isExportedOrOpen(Thread& thread, const NativeCall& call, Ref self, Ref packageName, Ref other, bool open) {
  const Module* shell = shellBehind(self);
  if (shell == nullptr) return call.runBytecode(thread).as<bool>();
  const std::string package = packageNamed(packageName);
  if (!shell->contains(package)) return false;
  if (other == self) return true;
  const Audience audience = audienceOf(thread, other);
  return open ? shell->opens(package, audience) : shell->exports(package, audience);
}

void addExportsOrOpens(Thread& thread, const NativeCall& call, Ref self, Ref packageName, Ref other, bool open) {
  Module* shell = shellBehind(self);
  if (shell == nullptr) {
    call.runBytecode(thread);
    return;
  }
  const std::string package = packageNamed(packageName);
  const Audience audience = audienceOf(thread, other);
  if (!shell->contains(package)) {
    if (shell->declaration()->isOpen || shell->declaration()->isAutomatic) return;
    throwJava("java.lang.IllegalArgumentException", concat("package ", toUtf8(packageName), " not in contents"));
  }
  if (open) {
    shell->addOpens(package, audience);
  } else {
    shell->addExports(package, audience);
  }
}

Slot withLayer(Thread& thread, const NativeCall& call, Ref self) {
  if (const Module* shell = shellBehind(self)) startLayerOf(thread, *shell);
  return call.runBytecode(thread);
}

bool canUse(Thread& thread, const NativeCall& call, Ref self, Ref service) {
  if (const Module* shell = shellBehind(self)) {
    const ModuleDeclaration& declared = *shell->declaration();
    const std::string_view name = classOf(requireNonNull(service)).name;
    if (declared.isAutomatic || std::ranges::count(declared.uses, name) != 0) return true;
  }
  return withLayer(thread, call, self).as<bool>();
}

}  // namespace

Ref objectOfModule(Thread& thread, Module& module) {
  if (Ref made = module.object()) return made;
  const ExemptScope exempt(thread);
  if (module.isNamed()) return module.adoptObject(newShell(thread, module));
  if (module.loader().isBootstrap()) {
    return getStatic(thread, initializedBootClass(thread, "jdk/internal/loader/BootLoader"), "UNNAMED_MODULE");
  }
  return module.adoptObject(getField(thread, Jdk::of(thread).loaderObject(thread, module.loader()), "unnamedModule"));
}

void addModuleNatives(NativeTable& natives) {
  natives.add(kModule, {{"defineModule0", native<defineModule0>},
                        {"addReads0", native<addReads>},
                        {"addExports0", native<addExports>},
                        {"addExportsToAll0", native<addExportsToAll>},
                        {"addExportsToAllUnnamed0", native<addExportsToAllUnnamed>},
                        {"canRead", patch<canRead>},
                        {"canUse", patch<canUse>},
                        {"implIsExportedOrOpen", patch<isExportedOrOpen>},
                        {"implAddExportsOrOpens", patch<addExportsOrOpens>},
                        {"addUses", patch<withLayer>},
                        {"getDescriptor", patch<withLayer>},
                        {"getLayer", patch<withLayer>},
                        {"getPackages", patch<withLayer>}});
  // objectOfModule() reads the field instead.
  natives.add("jdk/internal/loader/BootLoader", {{"setBootLoaderUnnamedModule0", native<nothingToDo>}});
}

}  // namespace classload::vm
