#include "jdk/boot/java_loader.hpp"

#include "jdk/boot/start_up.hpp"
#include "jdk/java_values.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "runtime/called_code.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/monitors.hpp"
#include "runtime/stopped_code.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

/// Calls a method that `className` declares, so that a guest's private method of the same name is never taken for it.
template <class Result = Ref, class... Values>
Result callAs(Thread& thread, std::string_view className, Ref receiver, std::string_view name,
              std::string_view descriptor, Values... values) {
  RuntimeMethod& declared = methodOf(bootClass(thread, className), name, descriptor);
  return call<Result>(thread, dispatch(requireNonNull(receiver)->type(), declared), receiver, values...);
}

FoundResource read(Thread& thread, Ref url) {
  const LocalScope scope(thread);
  if (requireNonNull(url)->type().name != "java/net/URL") throwJava("java.lang.ClassCastException", "not a URL");
  Ref stream = callVirtual<Ref>(thread, url, "openStream", {});
  Ref array = requireNonNull(callAs(thread, "java/io/InputStream", stream, "readAllBytes", {}));
  callAs<void>(thread, "java/io/InputStream", stream, "close", {});

  const std::span<const std::uint8_t> content = array->elements<std::uint8_t>();
  std::string location = toUtf8(requireNonNull(callVirtual<Ref>(thread, url, "toString", {})));
  const bool hasJdkHandler = getField(thread, url, "handler")->type().isJdkCode;
  return {std::vector(content.begin(), content.end()), location, hasJdkHandler ? location : ""};
}

class JavaLoader final : public LoaderDelegate {
 public:
  explicit JavaLoader(bool isParallelCapable) : isParallelCapable_(isParallelCapable) {}

  RuntimeClass* load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) override {
    Thread& thread = Thread::of(mutator);
    // As HotSpot does, for loaders whose loadClass relies on it.
    std::optional<MonitorGuard> lock;
    if (!isParallelCapable_) lock.emplace(thread, self.object());
    try {
      Ref mirror = callAs(thread, kClassLoader, self.object(), "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
                          dottedString(thread, name));
      if (mirror != nullptr && classOf(mirror).name == name) return &classOf(mirror);
    } catch (const ClassNotFoundException& miss) {
      trail.cause = std::make_shared<ClassNotFoundException>(miss);
    }
    trail.searched.push_back(&self);
    return nullptr;
  }

  /// When a C++ loader delegates to this one, this one is the context loader, as it is when the host calls it.
  RuntimeClass* loadForChild(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) override {
    const ContextLoaderScope context(Thread::of(mutator), self);
    return load(mutator, self, name, trail);
  }

  std::vector<FoundResource> findResources(Mutator& mutator, Loader& self, std::string_view path, bool firstOnly,
                                           bool ownOnly) override {
    Thread& thread = Thread::of(mutator);
    Ref name = newString(thread, path);
    std::vector<FoundResource> found;
    if (firstOnly) {
      Ref url = callAs(thread, kClassLoader, self.object(), ownOnly ? "findResource" : "getResource",
                       "(Ljava/lang/String;)Ljava/net/URL;", name);
      if (url != nullptr) found.push_back(read(thread, url));
      return found;
    }
    Ref urls = callAs(thread, kClassLoader, self.object(), ownOnly ? "findResources" : "getResources", {}, name);
    while (callVirtual<bool>(thread, requireNonNull(urls), "hasMoreElements", "()Z")) {
      found.push_back(read(thread, callVirtual<Ref>(thread, urls, "nextElement", "()Ljava/lang/Object;")));
    }
    return found;
  }

  std::string describeMiss(Mutator& /*mutator*/, std::string_view /*name*/) override {
    return "its loadClass method, written in Java, did not find it";
  }

 private:
  bool isParallelCapable_;
};

}  // namespace

bool isParallelCapable(Thread& thread, Ref object) { return getField(thread, object, "parallelLockMap") != nullptr; }

Loader& adoptJavaLoader(Thread& thread, Ref object, PluginState* plugin) {
  Loader* parent = nullptr;
  thread.recurse([&] { parent = &Jdk::of(thread).loaderOf(thread, getField(thread, object, "parent")); });
  Ref name = getField(thread, object, "name");
  Loaders& loaders = thread.world().get<Loaders>();
  Loader& made = loaders.enlist(
      thread,
      loaders.create(thread, LoaderKind::Java, name != nullptr ? toUtf8(name) : object->type().binaryName(), *parent,
                     std::make_unique<JavaLoader>(isParallelCapable(thread, object))),
      plugin);

  // If another thread was first, `made` is garbage.
  const std::lock_guard guard(StartUp::of(thread).adoptionMutex);
  if (object->peer<ClassSpace>() == nullptr) made.adoptObject(object);
  return object->peer<ClassSpace>()->loader();
}

void adoptIfMadeByPlugin(Thread& thread, Ref object) {
  // JDK 17 keeps the loader of a reflective accessor with the class that it is for, whoever has asked first.
  if (thread.owningPlugin() == nullptr || object->type().name == "jdk/internal/reflect/DelegatingClassLoader") return;
  PluginState* maker = nullptr;
  thread.walkFrames([&](const FrameInfo& frame) {
    const RuntimeClass& owner = *frame.method->owner;
    maker = owner.loader().plugin();
    const bool isOwnConstructor = frame.method->isConstructor() && object->type().isSubclassOf(owner);
    return maker == nullptr && (isOwnConstructor || !isGuestClass(owner));
  });
  if (maker != nullptr && object->peer<ClassSpace>() == nullptr) adoptJavaLoader(thread, object, maker);
}

}  // namespace classload::vm
