#pragma once

#include <classload/class_loader.hpp>

#include "api/host_references.hpp"
#include "runtime/called_code.hpp"
#include "runtime/threads.hpp"
#include "runtime/throwables.hpp"

namespace classload {
class Runtime;
}

// The border between the public types and the internals, for this part and the later ones.
namespace classload::vm {

class RuntimeParts;

/// Gives the library access to the private members of the public classes.
struct Access {
  template <class Handle>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved, which clang-tidy 14 misses in a template
  static Handle makeHandle(std::shared_ptr<const Anchor> anchor, void* target) {
    Handle handle;
    handle.anchor_ = std::move(anchor);
    handle.target_ = target;
    return handle;
  }
  /// Throws Error for an empty handle.
  static const Anchor& anchorOf(const detail::Handle& handle) {
    if (!handle.anchor_) refuseEmptyHandle();
    return *handle.anchor_;
  }
  static void* targetOf(const detail::Handle& handle) { return handle.target_; }
  static const std::shared_ptr<const void>& ownerOf(const Bytes& bytes) { return bytes.owner_; }

  static const std::shared_ptr<ThreadRegistry>& threadRegistryOf(const Runtime& runtime);
  static LoaderState& stateOf(const ClassLoader& loader) { return *loader.state_; }
  /// Makes the ClassLoader object through which the host uses a built-in loader or one written in Java.
  static std::shared_ptr<ClassLoader> makeView(std::unique_ptr<LoaderState> state, bool isBootstrap);

  // A loader's protected virtuals. They are host code.
  static std::optional<Class> lookupClass(ClassLoader& loader, std::string_view name) {
    return loader.lookupClass(name);
  }
  static std::optional<Bytes> findResource(ClassLoader& loader, std::string_view path) {
    return loader.findResource(path);
  }
  static std::vector<Bytes> findResources(ClassLoader& loader, std::string_view path) {
    return loader.findResources(path);
  }
  static Delegation delegationFor(const ClassLoader& loader, std::string_view path) {
    return loader.delegationFor(path);
  }
  static std::optional<std::vector<std::string>> classNames(const ClassLoader& loader) { return loader.classNames(); }

 private:
  [[noreturn]] static void refuseEmptyHandle();
};

/// throwToHost(), with the near misses at the end of a not-found error's account.
[[noreturn]] void throwWithHints(Thread& thread, const JavaException& error);

/// Runs `work(thread)` as a call from the host, and completes any Java exception for the host.
template <class Work>
auto enter(const std::shared_ptr<ThreadRegistry>& threadRegistry, const Work& work) {
  const HostCall call(threadRegistry);
  try {
    if constexpr (std::is_void_v<decltype(work(call.thread()))>) {
      work(call.thread());
      call.throwIfStopped();
    } else {
      auto result = work(call.thread());
      call.throwIfStopped();
      return result;
    }
  } catch (const JavaException& error) {
    call.throwIfStopped();
    throwWithHints(call.thread(), error);
  }
}

/// Runs host code from inside a Runtime.
template <class Work>
auto outside(Mutator& mutator, const Work& work) {
  const SafeRegion safe(mutator);
  return work();
}

Class handleOf(Mutator& mutator, RuntimeClass& type);
/// Nullopt for null.
std::optional<Class> handleOf(Mutator& mutator, RuntimeClass* type);
std::vector<Class> handlesOf(Mutator& mutator, std::span<RuntimeClass* const> types);
/// `object` must not be null.
Object handleOf(Mutator& mutator, Ref object);
/// The one public object that stands for `loader`.
std::shared_ptr<ClassLoader> handleOf(Mutator& mutator, Loader& loader);

// What a public value stands for, kept until the LocalScope ends. They throw Error for one of another Runtime.
RuntimeClass& targetOf(Mutator& mutator, const Class& type);
Ref targetOf(Mutator& mutator, const Object& object);
/// A host's loader joins its Runtime here, at its first use.
Loader& targetOf(Mutator& mutator, const ClassLoader& loader);

inline const std::shared_ptr<ThreadRegistry>& threadRegistryOf(const detail::Handle& handle) {
  return Access::anchorOf(handle).threadRegistry;
}
const std::shared_ptr<ThreadRegistry>& threadRegistryOf(const ClassLoader& loader);

/// Runs `work(thread, target)` in the Runtime of a Class, an Object or a ClassLoader.
template <class Public, class Work>
auto enterWith(const Public& value, const Work& work) {
  return enter(threadRegistryOf(value), [&](Thread& thread) { return work(thread, targetOf(thread, value)); });
}

/// False for "a/b/C", which names no class in Java either.
inline bool isBinaryName(std::string_view name) { return name.find('/') == std::string_view::npos; }

/// The context loader of a call whose target `loader` has defined. The JDK's own classes get the system loader, as on
/// the main thread of a program, so that they find the services on the class path.
Loader& contextLoaderFor(const Mutator& mutator, Loader& loader);

}  // namespace classload::vm
