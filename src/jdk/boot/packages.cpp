#include "classfile/modified_utf8.hpp"
#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/java_loader.hpp"
#include "jdk/boot/module_objects.hpp"
#include "jdk/boot/resource_urls.hpp"
#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "jdk/security/code_signers.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "loader/package_rules.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

// A loader in Java records each package as it defines a class. One in C++ tells its object when it is asked.
namespace classload::vm {
namespace {

Ref newVersionedPackage(Thread& thread, Ref loader, const Package& package, const ClassOrigin& origin) {
  const Manifest& manifest = *origin.manifest;
  const std::string path = modifiedToUtf8(package.name);
  const auto attribute = [&](std::string_view name) {
    const std::optional<std::string_view> value = manifest.packageAttribute(path, name);
    return value ? newString(thread, *value) : nullptr;
  };
  Ref sealBase = manifest.seals(path) && !origin.url.empty() ? parseUrl(thread, origin.url) : nullptr;
  return construct(thread, "java/lang/Package",
                   "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
                   "Ljava/lang/String;Ljava/lang/String;Ljava/net/URL;Ljava/lang/ClassLoader;)V",
                   dottedString(thread, package.name), attribute("Specification-Title"),
                   attribute("Specification-Version"), attribute("Specification-Vendor"),
                   attribute("Implementation-Title"), attribute("Implementation-Version"),
                   attribute("Implementation-Vendor"), sealBase, loader);
}

Ref newPackage(Thread& thread, Ref loader, const Package& package) {
  const ClassOrigin* origin = package.firstOrigin;
  if (!package.name.empty() && origin != nullptr && origin->manifest && !moduleOf(package).isNamed()) {
    return newVersionedPackage(thread, loader, package, *origin);
  }
  return construct(thread, "java/lang/Package", "(Ljava/lang/String;Ljava/lang/Module;)V",
                   dottedString(thread, package.name), objectOfModule(thread, moduleOf(package)));
}

void record(Thread& thread, Ref loader, const Package& package) {
  const LocalScope scope(thread);
  Ref known = getField(thread, loader, "packages");
  Ref name = dottedString(thread, package.name);
  if (callVirtual<bool>(thread, known, "containsKey", {}, name)) return;
  callVirtual<Ref>(thread, known, "putIfAbsent", {}, name, newPackage(thread, loader, package));
}

/// Null for a loader in Java.
Loader* loaderInCpp(Ref object) {
  const ClassSpace* space = object->peer<ClassSpace>();
  return space == nullptr || space->loader().kind() == LoaderKind::Java ? nullptr : &space->loader();
}

Slot withPackage(Thread& thread, const NativeCall& call, Ref self, Ref name) {
  const Loader* loader = loaderInCpp(self);
  if (loader != nullptr && name != nullptr) {
    if (const Package* package = findDefinedPackage(*loader, internalNameOf(name))) record(thread, self, *package);
  }
  return call.finishInBytecode(thread);
}

Slot withAllPackages(Thread& thread, const NativeCall& call, Ref self) {
  if (const Loader* loader = loaderInCpp(self)) {
    for (const Package* package : definedPackagesOf(*loader)) record(thread, self, *package);
  }
  return call.finishInBytecode(thread);
}

/// For Java code that calls defineClass on a loader in C++, whose classes are not in the JDK's table of signers.
Slot checkSignersOfPackage(Thread& thread, const NativeCall& call, Ref self, Ref name, Ref codeSource) {
  Loader* loader = loaderInCpp(self);
  if (loader == nullptr) return call.finishInBytecode(thread);
  joinPackageWithCopy(*loader, internalNameOf(name), {.signers = signersOfCodeSource(thread, codeSource)});
  return {};
}

Ref systemPackageNames(Thread& thread) {
  std::vector<std::string> names;
  for (const Package* package : definedPackagesOf(thread.world().get<Loaders>().bootstrap())) {
    names.push_back(modifiedToUtf8(package->name));
  }
  return newStringArray(thread, names);
}

Ref systemPackageLocation(Thread& thread, Ref name) {
  const Package* package = findDefinedPackage(thread.world().get<Loaders>().bootstrap(), internalNameOf(name));
  const ClassOrigin* origin = package != nullptr ? package->firstOrigin.load() : nullptr;
  return origin != nullptr ? newString(thread, origin->location) : nullptr;
}

}  // namespace

void addPackageNatives(NativeTable& natives) {
  // Defining a class makes no Package object. These methods make the ones that they are about to look for.
  natives.add(kClassLoader,
              {{"definePackage(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/Package;", patch<withPackage>},
               {"getDefinedPackage", patch<withPackage>},
               {"packages", patch<withAllPackages>}});
  natives.add(kClassLoader, {{"checkCerts", patch<checkSignersOfPackage>}});
  natives.add("jdk/internal/loader/BootLoader", {{"getSystemPackageNames", native<systemPackageNames>},
                                                 {"getSystemPackageLocation", native<systemPackageLocation>}});
}

}  // namespace classload::vm
