#include "jdk/agents/class_path_growth.hpp"

#include "jdk/boot/loader_objects.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/io/open_files.hpp"
#include "loader/built_in_loader.hpp"
#include "loader/loaders.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"
#include "source/path/address.hpp"
#include "source/path/location_rules.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kUrlClassPath = "jdk/internal/loader/URLClassPath";

Loader& builtInSystemLoader(const Thread& thread) { return thread.world().get<Loaders>().system(); }

/// As URLClassPath reads it: a folder if it ends in '/', and otherwise a jar.
Location locationOfUrl(Thread& thread, Ref url) {
  const std::string text = toUtf8(callVirtual<Ref>(thread, url, "toString", "()Ljava/lang/String;"));
  const LocationRules rules = text.starts_with("jar:") ? LocationRules::Any : LocationRules::Manifest;
  Location location = LocationAccess::make(text, rules);
  std::optional<Address> address;
  {
    const SafeRegion safe(thread);
    address.emplace(location, rules);
  }
  if (address->url) {
    throwJava(
        "java.lang.UnsupportedOperationException",
        concat("cannot append ", location.text(), " to the system loader: Java code can append only local files"));
  }
  requireReadable(thread, address->path);
  return location;
}

/// Every URLClassLoader has a URLClassPath too, and does its own searching.
Slot addUrl(Thread& thread, const NativeCall& call, Ref self, Ref url) {
  Loader& system = builtInSystemLoader(thread);
  if (url != nullptr && system.object() != nullptr && getField(thread, system.object(), "ucp") == self) {
    BuiltInLoader::of(system).append(locationOfUrl(thread, url));
  }
  return call.finishInBytecode(thread);
}

/// Some programs call this by reflection. It ends in addURL.
Slot appendClassPath(Thread& thread, const NativeCall& call) {
  makeUrlClassPath(thread);
  return call.finishInBytecode(thread);
}

}  // namespace

void appendJarToSystemLoader(Thread& thread, const std::string& path) {
  Loader& builtIn = builtInSystemLoader(thread);
  Ref system = systemLoaderObject(thread);
  if (system == builtIn.object()) {
    BuiltInLoader::of(builtIn).append(LocationAccess::make(path, LocationRules::MainJar));
    return;
  }
  constexpr std::string_view kAppend = "appendToClassPathForInstrumentation";
  for (const RuntimeClass* type = &system->type(); type != nullptr; type = type->superclass) {
    RuntimeMethod* method = type->findMethod(kAppend, "(Ljava/lang/String;)V");
    if (method == nullptr || method->flags().isStatic()) continue;
    call(thread, *method, system, newString(thread, path));
    return;
  }
  throwJava("java.lang.UnsupportedOperationException",
            concat("cannot append ", path, " to the system loader: ", system->type().binaryName(), " has no method ",
                   kAppend, "(String)"));
}

void requireReadable(Thread& thread, const std::string& path) {
  OpenFiles::of(thread).guard().require(thread, path, FileUse::Read);
}

void makeUrlClassPath(Thread& thread) {
  Loader& system = builtInSystemLoader(thread);
  Ref object = Jdk::of(thread).loaderObject(thread, system);
  Ref path = StartUp::of(thread).urlClassPath.get(thread, [&] {
    std::string text;
    for (const std::string& location : BuiltInLoader::of(system).locations()) text += location + ':';
    return construct(thread, kUrlClassPath, "(Ljava/lang/String;Z)V", newString(thread, text), true);
  });
  if (getField(thread, object, "ucp") == nullptr) setField(object, "ucp", path);
}

void addClassPathGrowthNatives(NativeTable& natives) {
  natives.add(kUrlClassPath, {{"addURL", patch<addUrl>}});
  natives.add("jdk/internal/loader/BuiltinClassLoader", {{"appendClassPath", patch<appendClassPath>}});
}

}  // namespace classload::vm
