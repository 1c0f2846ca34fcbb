#pragma once

#include "loader/delegation.hpp"
#include "loader/layers/configuration.hpp"
#include "loader/modules.hpp"

namespace classload::vm {

/// A layer of modules that the host has made. Its *root* loader either defines all the modules, or is the parent of one
/// loader for each. Those loaders own it together, and are unloaded together. Any thread may read a complete layer.
class HostLayer {
 public:
  struct Request {
    ClassPath path;
    /// Empty for all modules on the path.
    std::vector<std::string> roots;
    /// Modules that come from the layers above, even if the path has them.
    std::vector<std::string> parentModules;
    bool hasOneLoader;
  };

  /// Finds and resolves the modules, below the nearest layer at or above `parentLoader`. Call it in a SafeRegion.
  /// Throws ModuleError, and Error on a JDK without modules.
  HostLayer(World& world, const Loader& parentLoader, const Request& request);

  Configuration& configuration() { return *configuration_; }
  const Configuration& configuration() const { return *configuration_; }
  /// The modules on its path that nothing requires, or that another of their name hides.
  std::vector<const FoundModule*> unresolved() const { return configuration_->leftOut(found_); }
  /// Null if that is the boot layer.
  HostLayer* parent() const { return parent_; }

  /// Call it when all modules are defined. Until then, its loaders have nothing of their own.
  void complete(Loader& root) { root_.store(&root, std::memory_order_release); }
  bool isComplete() const { return root_.load(std::memory_order_acquire) != nullptr; }
  Loader& root() const { return *root_.load(std::memory_order_acquire); }

  /// For jdk/boot/module_layer.cpp.
  OpaquePointer javaSide;

 private:
  void refuseSharedPackages() const;

  HostLayer* parent_ = nullptr;
  std::vector<FoundModule> found_;
  std::optional<Configuration> configuration_;
  std::atomic<Loader*> root_{nullptr};
};

/// The behaviour of a loader of `layer`. It sees what the module `only` does, or with null what any of the modules
/// does.
std::unique_ptr<LoaderDelegate> makeLayerLoader(std::shared_ptr<HostLayer> layer, const ResolvedModule* only);

/// The complete layer that `loader` belongs to, or null.
HostLayer* layerOf(const Loader& loader);

}  // namespace classload::vm
