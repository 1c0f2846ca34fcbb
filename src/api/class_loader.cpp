#include <classload/byte_source.hpp>
#include <classload/class_loader.hpp>

#include <array>

#include "api/access.hpp"
#include "api/host_delegate.hpp"
#include "api/loader_state.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/linking.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"

namespace classload {
namespace {

using vm::Loader;
using vm::RuntimeClass;
using vm::Thread;

/// A binary name in its internal form. The usual name takes no allocation, as asking for a loaded class must be quick.
class InternalName {
 public:
  explicit InternalName(std::string_view name) {
    unsigned unusual = name.size() > buffer_.size() ? 1 : 0;
    const std::size_t length = unusual != 0 ? 0 : name.size();
    for (std::size_t index = 0; index < length; ++index) {
      const char letter = name[index];
      unusual |= static_cast<unsigned>(static_cast<signed char>(letter) <= 0) | static_cast<unsigned>(letter == '/');
      buffer_[index] = letter == '.' ? '/' : letter;
    }
    text_ = {buffer_.data(), length};
    if (unusual == 0) return;
    isBinary_ = name.find('/') == std::string_view::npos;
    text_ = converted_ = vm::internalName(name);
  }
  InternalName(const InternalName&) = delete;
  InternalName& operator=(const InternalName&) = delete;
  ~InternalName() = default;

  /// False for "a/b/C", which names no class in Java either.
  bool isBinary() const { return isBinary_; }
  std::string_view text() const { return text_; }

 private:
  std::array<char, 128> buffer_;
  std::string converted_;
  std::string_view text_;
  bool isBinary_ = true;
};

enum class OnMiss : std::uint8_t { Throw, ReturnNull };

RuntimeClass* request(Thread& thread, Loader& loader, std::string_view name, OnMiss onMiss) {
  const InternalName internal(name);
  if (!internal.isBinary()) {
    if (onMiss == OnMiss::ReturnNull) return nullptr;
    throw ClassNotFoundException(std::string(name), "a binary name has dots between its parts, not slashes");
  }
  // A loader that asks another for the very class that it was asked for is delegating.
  vm::HostRequest* delegating = vm::HostRequest::forClass(thread, name);
  if (delegating == nullptr) {
    if (RuntimeClass* known = loader.findLoaded(internal.text())) return known;
  }
  const vm::ContextLoaderScope context(thread, vm::contextLoaderFor(thread, loader));
  vm::SearchTrail ownTrail;
  RuntimeClass* found = delegating != nullptr ? delegating->delegateTo(loader, internal.text())
                                              : vm::tryLoadClass(thread, loader, internal.text(), ownTrail);
  if (found != nullptr || onMiss == OnMiss::ReturnNull) return found;
  vm::throwClassNotFound(thread, loader, internal.text(), delegating != nullptr ? *delegating->trail : ownTrail);
}

std::vector<Bytes> resourcesOf(ClassLoader& asked, std::string_view path, bool firstOnly) {
  auto found = vm::enterWith(asked, [&](Thread& thread, Loader& loader) {
    const vm::ContextLoaderScope context(thread, vm::contextLoaderFor(thread, loader));
    return loader.delegate().findResources(thread, loader, path, firstOnly, false);
  });
  std::vector<Bytes> contents;
  contents.reserve(found.size());
  for (vm::FoundResource& resource : found) contents.push_back(std::move(resource.bytes));
  return contents;
}

std::vector<std::string> builtInLocations(const ClassLoader& view) {
  return vm::enterWith(view, [](Thread& thread, Loader& loader) {
    if (loader.kind() == vm::LoaderKind::Java) return std::vector<std::string>();
    return thread.world().loaders->locationsOf(loader);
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
  const InternalName internal(name);
  return vm::enterWith(*this, [&](Thread& thread, const Loader& loader) {
    return vm::handleOf(thread, internal.isBinary() ? loader.findLoaded(internal.text()) : nullptr);
  });
}

std::optional<Bytes> ClassLoader::getResource(std::string_view path) {
  std::vector<Bytes> found = resourcesOf(*this, path, true);
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::vector<Bytes> ClassLoader::getResources(std::string_view path) { return resourcesOf(*this, path, false); }

std::shared_ptr<ClassLoader> ClassLoader::getParent() const {
  return vm::enter(state_->gate, [&](Thread& thread) -> std::shared_ptr<ClassLoader> {
    // A constructor may ask this, when the loader cannot join its Runtime yet.
    if (const std::lock_guard guard(state_->mutex); state_->parent && weak_from_this().expired()) return state_->parent;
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
  const InternalName internal(name);
  return vm::enterWith(*this, [&](Thread& thread, Loader& loader) {
    if (!internal.isBinary()) throw NoClassDefFoundError(vm::concat("IllegalName: ", name));
    vm::Definition definition{.bytes = classFile, .origin = {.location = std::string(origin)}};
    if (!name.empty()) definition.name = internal.text();
    return vm::handleOf(thread, vm::defineClass(thread, loader, std::move(definition)));
  });
}

void ClassLoader::resolveClass(const Class& type) {
  vm::enterWith(*this, [&](Thread& thread, Loader& /*loader*/) { vm::linkClass(thread, vm::targetOf(thread, type)); });
}

std::optional<Class> ClassLoader::lookupClass(std::string_view name) {
  const Delegation delegation =
      name.starts_with("java.") ? Delegation::ParentFirst : delegationFor(classFilePath(name));
  return vm::enterWith(*this, [&](Thread& thread, Loader& loader) {
    const auto askUpstream = [&] {
      return request(thread, vm::upstreamOf(thread, loader, delegation), name, OnMiss::ReturnNull);
    };
    const auto searchItself = [&]() -> RuntimeClass* {
      const vm::HostRequest* asked = vm::HostRequest::forClass(thread, name);
      try {
        if (const auto found = vm::outside(thread, [&] { return findClass(name); }))
          return &vm::targetOf(thread, *found);
      } catch (const ClassNotFoundException& miss) {
        if (asked != nullptr) asked->trail->cause = std::make_shared<JavaException>(miss);
      }
      if (asked != nullptr) asked->noteOwnMiss();
      return nullptr;
    };
    const bool ownFirst = delegation == Delegation::ChildFirst;
    RuntimeClass* found = ownFirst ? searchItself() : askUpstream();
    if (found == nullptr) found = ownFirst ? askUpstream() : searchItself();
    return vm::handleOf(thread, found);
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

BootstrapLoader::BootstrapLoader(std::unique_ptr<vm::LoaderState> state) : ClassLoader(std::move(state)) {}

std::vector<std::string> BootstrapLoader::locations() const { return builtInLocations(*this); }

}  // namespace classload
