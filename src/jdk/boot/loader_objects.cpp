#include "jdk/boot/loader_objects.hpp"

#include "classfile/modified_utf8.hpp"
#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/bundled_classes.hpp"
#include "jdk/boot/java_loader.hpp"
#include "jdk/boot/properties.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/java_values.hpp"
#include "link/initialization.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "loader/modules.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

// Loaders written in C++, as Java code sees them.
namespace classload::vm {
namespace {

constexpr std::string_view kClassLoaders = "jdk/internal/loader/ClassLoaders";

/// In place of ClassLoaders.<clinit>. The loaders need no URLClassPath, as all their searches come to us.
void makeBuiltInLoaders(Thread& thread) {
  const Loaders& loaders = thread.world().get<Loaders>();
  const RuntimeClass& holder = bootClass(thread, kClassLoaders);
  setStatic(holder, "JLA", callStatic<Ref>(thread, "jdk/internal/access/SharedSecrets", "getJavaLangAccess", {}));

  // This one only finds resources and keeps packages: to Java code, the bootstrap loader is null.
  Ref boot = construct(thread, concat(kClassLoaders, "$BootClassLoader"), {}, nullptr);
  boot->setPeer(&loaders.bootstrap().space());
  setStatic(holder, "BOOT_LOADER", boot);
  Ref platform = construct(thread, concat(kClassLoaders, "$PlatformClassLoader"), {}, boot);
  setStatic(holder, "PLATFORM_LOADER", loaders.platform().adoptObject(platform));
  Ref system = construct(thread, concat(kClassLoaders, "$AppClassLoader"), {}, platform, nullptr);
  setStatic(holder, "APP_LOADER", loaders.system().adoptObject(system));
}

Ref newHostLoaderObject(Thread& thread, const Loader& loader) {
  Ref parent = nullptr;
  thread.recurse([&] { parent = Jdk::of(thread).loaderObject(thread, *loader.parent()); });
  // ClassLoader before its nested class, as every other path has it.
  initializedBootClass(thread, "java/security/SecureClassLoader");
  StartUp::of(thread).hostLoaderClass.run(thread, [&] {
    defineHostLoaderClass(thread);
    callStatic<bool>(thread, "java/lang/ClassLoader$ParallelLoaders", "register", {},
                     mirrorOf(thread, bootClass(thread, kHostLoader)));
  });
  return construct(thread, kHostLoader, {}, loader.name().empty() ? nullptr : newString(thread, loader.name()), parent);
}

Ref newCustomSystemLoader(Thread& thread, const std::string& className, Ref parent) {
  RuntimeClass& type = loadClass(thread, thread.world().get<Loaders>().system(), internalName(className), nullptr);
  RuntimeMethod* constructor = type.findMethod("<init>", "(Ljava/lang/ClassLoader;)V");
  if (constructor == nullptr || type.kind != ObjectKind::LoaderObject || type.flags.isAbstract()) {
    throwJava("java.lang.Error", className + " is not a ClassLoader with a constructor that takes its parent");
  }
  initializeClass(thread, type, "java.system.class.loader");
  Ref loader = thread.newObject(type);
  call(thread, *constructor, loader, parent);
  return loader;
}

/// Null for a String that is not a binary name, as loadClass takes no array's and no internal one.
RuntimeClass* ask(Thread& thread, Loader& loader, Ref name, SearchTrail& trail) {
  const std::string text = toModifiedUtf8(requireNonNull(name));
  if (text.starts_with('[') || text.find('/') != std::string::npos) return nullptr;
  return askLoader(thread, nullptr, loader, slashed(text), trail);
}

Ref loadOrNull(Thread& thread, Ref self, Ref name) {
  SearchTrail trail;
  RuntimeClass* type = ask(thread, Jdk::of(thread).loaderOf(thread, self), name, trail);
  return type == nullptr ? nullptr : mirrorOf(thread, *type);
}

Ref load(Thread& thread, Ref self, Ref name) {
  Loader& loader = Jdk::of(thread).loaderOf(thread, self);
  SearchTrail trail;
  if (RuntimeClass* type = ask(thread, loader, name, trail)) return mirrorOf(thread, *type);
  if (trail.searched.empty() && !trail.cause) throwJava("java.lang.ClassNotFoundException", toUtf8(name));
  throwClassNotFound(thread, loader, internalNameOf(name), trail);
}

/// findClass(String module, String name): null unless the class is the loader's own. The caller checks the module.
Ref findOwnOrNull(Thread& thread, Ref self, Ref /*module*/, Ref name) {
  Ref mirror = loadOrNull(thread, self, name);
  return mirror != nullptr && &classOf(mirror).loader() == &Jdk::of(thread).loaderOf(thread, self) ? mirror : nullptr;
}

Ref findOwn(Thread& thread, Ref self, Ref name) {
  if (Ref mirror = findOwnOrNull(thread, self, nullptr, name)) return mirror;
  throwJava("java.lang.ClassNotFoundException", toUtf8(name));
}

}  // namespace

Ref Jdk::loaderObject(Thread& thread, Loader& loader) {
  if (loader.isBootstrap()) return nullptr;
  if (Ref made = loader.object()) return made;
  const ExemptScope exempt(thread);
  if (loader.kind() == LoaderKind::Host) return loader.adoptObject(newHostLoaderObject(thread, loader));
  initializedBootClass(thread, kClassLoaders);
  return loader.object();
}

Loader& Jdk::loaderOf(Thread& thread, Ref object) {
  if (object == nullptr) return thread.world().get<Loaders>().bootstrap();
  const ClassSpace* space = object->peer<ClassSpace>();
  return space != nullptr ? space->loader() : adoptJavaLoader(thread, object);
}

bool installSystemLoader(Thread& thread) {
  Ref builtIn = Jdk::of(thread).loaderObject(thread, thread.world().get<Loaders>().system());
  const RuntimeClass& holder = initializedBootClass(thread, "java/lang/ClassLoader");
  return StartUp::of(thread).systemLoader.run(thread, [&] {
    setStatic(holder, "scl", builtIn);
    if (const std::optional<std::string> custom = hostProperty(thread, "java.system.class.loader")) {
      setStatic(holder, "scl", newCustomSystemLoader(thread, *custom, builtIn));
    }
  });
}

Ref systemLoaderObject(Thread& thread) {
  installSystemLoader(thread);
  return getStatic(thread, bootClass(thread, "java/lang/ClassLoader"), "scl");
}

void addLoaderObjectNatives(NativeTable& natives) {
  natives.add(kClassLoaders, {{"<clinit>", patch<makeBuiltInLoaders>}});
  // The built-in loaders search in C++, where the class path and the modules are.
  natives.add("jdk/internal/loader/BuiltinClassLoader", {{"loadClass", patch<load>},
                                                         {"loadClassOrNull", patch<loadOrNull>},
                                                         {"findClass", patch<findOwnOrNull>},
                                                         {"findClass", patch<findOwn>}});
  natives.add(kHostLoader, {{"loadClass", native<load>}, {"findClass", native<findOwnOrNull>}});
}

}  // namespace classload::vm
