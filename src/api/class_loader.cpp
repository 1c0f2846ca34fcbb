#include <classload/byte_source.hpp>
#include <classload/class_loader.hpp>

#include <algorithm>
#include <array>
#include <cstring>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "api/runtime_parts.hpp"
#include "api/subclass_loader.hpp"
#include "classfile/declared_name.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/linking.hpp"
#include "loader/definition.hpp"
#include "loader/dependencies.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "loader/path_loading.hpp"
#include "source/class_file_watch.hpp"
#include "source/source_label.hpp"

namespace classload {
namespace {

using vm::Loader;
using vm::RuntimeClass;
using vm::Thread;

/// Loader::findLoaded() for a binary name in ASCII; null for any other. Asking for a loaded class must be quick, so the
/// dots become slashes eight letters at a time, and on the stack.
RuntimeClass* findLoadedQuickly(const Loader& loader, std::string_view name) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  constexpr std::uint64_t kHighBits = kOnes << 7U;
  std::array<char, 256> internal;
  if (name.size() < kWord || name.size() > internal.size()) return nullptr;
  std::uint64_t unusual = 0;
  for (std::size_t next = 0; next < name.size(); next += kWord) {
    const std::size_t at = std::min(next, name.size() - kWord);
    std::uint64_t word = 0;
    std::memcpy(&word, &name[at], kWord);
    // '.' and '/' differ in their lowest bit alone. This has that bit set for each letter that is either.
    const std::uint64_t separators = (~(((word | kOnes) ^ (kOnes * '/')) + ~kHighBits) & kHighBits) >> 7U;
    unusual |= word & (kHighBits | separators);
    word |= separators;
    std::memcpy(&internal[at], &word, kWord);
  }
  return unusual == 0 ? loader.findLoaded({internal.data(), name.size()}) : nullptr;
}

enum class OnMiss : std::uint8_t { Throw, ReturnNull };

/// `delegating` is the lookupClass() that is asking `loader` for the class that it was asked for itself, or null.
[[gnu::noinline]] RuntimeClass* search(Thread& thread, Loader& loader, std::string_view name, OnMiss onMiss,
                                       vm::LookupCall* delegating) {
  if (!vm::isBinaryName(name)) {
    if (onMiss == OnMiss::ReturnNull) return nullptr;
    throw ClassNotFoundException(std::string(name), "a binary name has dots between its parts, not slashes");
  }
  const std::string internal = vm::internalName(name);
  const vm::CalledCode called(thread, vm::contextLoaderFor(thread, loader));
  vm::SearchTrail ownTrail;
  RuntimeClass* found = delegating != nullptr ? delegating->delegateTo(loader, internal)
                                              : vm::tryLoadClass(thread, loader, internal, ownTrail);
  if (found != nullptr || onMiss == OnMiss::ReturnNull) return found;
  vm::throwClassNotFound(thread, loader, internal, delegating != nullptr ? delegating->trail() : ownTrail);
}

[[gnu::flatten]] RuntimeClass* request(Thread& thread, Loader& loader, std::string_view name, OnMiss onMiss) {
  vm::LookupCall* delegating = vm::LookupCall::lookingFor(thread, name);
  RuntimeClass* known = delegating == nullptr ? findLoadedQuickly(loader, name) : nullptr;
  return known != nullptr ? known : search(thread, loader, name, onMiss, delegating);
}

std::vector<Bytes> resourcesOf(ClassLoader& asked, std::string_view path, bool firstOnly) {
  return vm::enterWith(asked, [&](Thread& thread, Loader& loader) {
    const vm::CalledCode called(thread, vm::contextLoaderFor(thread, loader));
    std::vector<Bytes> contents;
    for (const vm::FoundResource& found : delegateOf(loader).findResources(thread, loader, path, firstOnly, false)) {
      contents.push_back(vm::readForHost(thread, path, found));
    }
    return contents;
  });
}

/// The file that tells where `classFile` came from: itself or, if the loader has changed it, the one that it has read.
Bytes originalOf(std::string_view name, const Bytes& classFile) {
  const auto original = vm::SourceLabel::of(classFile) == nullptr ? vm::ClassFileWatch::original() : std::nullopt;
  if (!original) return classFile;
  try {
    const std::string defined = name.empty() ? vm::binaryName(vm::declaredNameOf(classFile, {})) : std::string(name);
    return classFilePath(defined) == original->path ? original->file : classFile;
  } catch (const LinkageError&) {
    return classFile;  // defining it reports the fault
  }
}

Class defineForHost(ClassLoader& definer, std::string_view name, const Bytes& classFile, vm::ClassOrigin origin) {
  const std::string internal = vm::internalName(name);
  return vm::enterWith(definer, [&](Thread& thread, Loader& loader) {
    if (!vm::isBinaryName(name)) throw NoClassDefFoundError(vm::concat("IllegalName: ", name));
    vm::Definition definition{
        .bytes = vm::SourceLabel::strip(classFile), .origin = std::move(origin), .checksPackage = true};
    if (!name.empty()) definition.name = internal;
    return vm::handleOf(thread, vm::defineClass(thread, loader, std::move(definition)));
  });
}

/// Whether `loader` cannot join its Runtime yet, as no shared_ptr holds it. Needs the lock of its state.
bool isUnderConstruction(const ClassLoader& loader) {
  return vm::Access::stateOf(loader).parent && loader.weak_from_this().expired();
}

std::vector<std::string> builtInLocations(const ClassLoader& view) {
  return vm::enterWith(view, [](Thread& thread, Loader& loader) {
    if (loader.kind() == vm::LoaderKind::Java) return std::vector<std::string>();
    return thread.world().get<vm::Loaders>().locationsOf(loader);
  });
}

}  // namespace

std::shared_ptr<ClassLoader> vm::Access::makeView(std::unique_ptr<LoaderState> state, bool isBootstrap) {
  struct View final : ClassLoader {
    explicit View(std::unique_ptr<LoaderState> viewed) : ClassLoader(std::move(viewed)) {}
    std::vector<std::string> locations() const override { return builtInLocations(*this); }
  };
  if (isBootstrap) return std::shared_ptr<BootstrapLoader>(new BootstrapLoader(std::move(state)));
  return std::make_shared<View>(std::move(state));
}

ClassLoader::ClassLoader(std::string name, std::shared_ptr<ClassLoader> parent)
    : state_(std::make_unique<vm::LoaderState>(std::move(name), std::move(parent))) {}

ClassLoader::ClassLoader(std::unique_ptr<vm::LoaderState> state) : state_(std::move(state)) {}

ClassLoader::~ClassLoader() = default;

Class ClassLoader::loadClass(std::string_view name) {
  return vm::enterWith(*this, [&](Thread& thread, Loader& loader) {
    return vm::handleOf(thread, *request(thread, loader, name, OnMiss::Throw));
  });
}

std::optional<Class> ClassLoader::tryLoadClass(std::string_view name) {
  return vm::enterWith(*this, [&](Thread& thread, Loader& loader) {
    return vm::handleOf(thread, request(thread, loader, name, OnMiss::ReturnNull));
  });
}

std::optional<Class> ClassLoader::findLoadedClass(std::string_view name) const {
  const std::string internal = vm::internalName(name);
  return vm::enterWith(*this, [&](Thread& thread, const Loader& loader) {
    return vm::handleOf(thread, vm::isBinaryName(name) ? loader.findLoaded(internal) : nullptr);
  });
}

std::optional<Bytes> ClassLoader::getResource(std::string_view path) {
  std::vector<Bytes> found = resourcesOf(*this, path, true);
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::vector<Bytes> ClassLoader::getResources(std::string_view path) { return resourcesOf(*this, path, false); }

void ClassLoader::dependOn(const std::shared_ptr<ClassLoader>& other) {
  if (!other) throw Error(vm::concat("loader \"", name(), "\" cannot depend on a null loader"));
  vm::enter(state_->threadRegistry, [&](Thread& thread) {
    Loader& dependency = vm::targetOf(thread, *other);
    if (const std::lock_guard guard(state_->mutex); isUnderConstruction(*this)) {
      auto& early = state_->earlyDependencies;
      if (std::find(early.begin(), early.end(), other) == early.end()) early.push_back(other);
      return;
    }
    vm::declareDependency(vm::targetOf(thread, *this), dependency);
  });
}

std::vector<std::shared_ptr<ClassLoader>> ClassLoader::dependencies() const {
  return vm::enter(state_->threadRegistry, [&](Thread& thread) {
    if (const std::lock_guard guard(state_->mutex); isUnderConstruction(*this)) return state_->earlyDependencies;
    std::vector<std::shared_ptr<ClassLoader>> handles;
    for (Loader* each : vm::dependenciesOf(thread, vm::targetOf(thread, *this))) {
      handles.push_back(vm::handleOf(thread, *each));
    }
    return handles;
  });
}

std::shared_ptr<ClassLoader> ClassLoader::getParent() const {
  return vm::enter(state_->threadRegistry, [&](Thread& thread) -> std::shared_ptr<ClassLoader> {
    // A constructor may ask this, when the loader cannot join its Runtime yet.
    if (const std::lock_guard guard(state_->mutex); isUnderConstruction(*this)) return state_->parent;
    Loader* parent = vm::targetOf(thread, *this).parent();
    return parent != nullptr ? vm::handleOf(thread, *parent) : nullptr;
  });
}

const std::string& ClassLoader::name() const noexcept { return state_->name; }

std::uint64_t ClassLoader::id() const {
  return vm::enterWith(*this, [](Thread& /*thread*/, const Loader& loader) { return loader.id(); });
}

std::vector<std::string> ClassLoader::locations() const { return {}; }

Class ClassLoader::defineClass(std::string_view name, const Bytes& classFile, std::string_view origin) {
  return defineForHost(*this, name, classFile, state_->origins.fromLabel(originalOf(name, classFile), origin));
}

Class ClassLoader::defineWithCodeSource(std::string_view name, const Bytes& classFile, const CodeSource& source) {
  return defineForHost(*this, name, classFile, state_->origins.fromCodeSource(source));
}

void ClassLoader::resolveClass(const Class& type) {
  vm::enterWith(*this, [&](Thread& thread, Loader& /*loader*/) { vm::linkClass(thread, vm::targetOf(thread, type)); });
}

std::optional<Class> ClassLoader::lookupClass(std::string_view name) {
  return vm::enterWith(*this, [&](Thread& thread, Loader& loader) {
    const auto searchOwn = [&]() -> RuntimeClass* {
      const vm::LookupCall* call = vm::LookupCall::lookingFor(thread, name);
      try {
        if (const auto found = vm::outside(thread, [&] { return findClass(name); }))
          return &vm::targetOf(thread, *found);
      } catch (const ClassNotFoundException& miss) {
        if (call != nullptr) call->trail().cause = std::make_shared<ClassNotFoundException>(miss);
      }
      if (call != nullptr) call->noteOwnMiss();
      return nullptr;
    };
    const auto ask = [&](Loader& other) { return request(thread, other, name, OnMiss::ReturnNull); };
    const auto& delegate = static_cast<const vm::DelegatingLoader&>(delegateOf(loader));
    const vm::Route route = delegate.routeForClass(thread, loader, vm::internalName(name));
    return vm::handleOf(thread, vm::findAlong(route, loader, searchOwn, ask));
  });
}

std::optional<Class> ClassLoader::findClass(std::string_view /*name*/) { return std::nullopt; }

std::optional<Bytes> ClassLoader::findResource(std::string_view /*path*/) { return std::nullopt; }

std::vector<Bytes> ClassLoader::findResources(std::string_view path) {
  std::optional<Bytes> found = findResource(path);
  if (!found) return {};
  return {std::move(*found)};
}

Delegation ClassLoader::delegationFor(std::string_view /*path*/) const { return Delegation::ParentFirst; }

std::optional<std::vector<std::string>> ClassLoader::classNames() const { return std::nullopt; }

BootstrapLoader::BootstrapLoader(std::unique_ptr<vm::LoaderState> state) : ClassLoader(std::move(state)) {}

std::vector<std::string> BootstrapLoader::locations() const { return builtInLocations(*this); }

std::string BootstrapLoader::javaHome() const {
  return vm::enter(vm::threadRegistryOf(*this), [](Thread& thread) { return vm::RuntimeParts::of(thread).javaHome(); });
}

}  // namespace classload
