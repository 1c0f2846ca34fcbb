#pragma once

#include <classload/class_loader.hpp>
#include <classload/class_path.hpp>

#include <atomic>
#include <mutex>

#include "api/host_origins.hpp"
#include "loader/stock_loader.hpp"

namespace classload::vm {

class ThreadRegistry;
class SearchPath;

/// The private part of a ClassLoader.
///
/// A host's loader cannot join its Runtime while it is being constructed, as no shared_ptr holds it yet. Until its
/// first use it therefore holds its parent and its dependencies itself. From then on the Runtime holds them all, and
/// the collector traces the links.
struct LoaderState {
  /// For a host's loader.
  LoaderState(std::string loaderName, std::shared_ptr<ClassLoader> parentLoader);
  /// For the view of a built-in loader, or of one written in Java.
  LoaderState(std::shared_ptr<ThreadRegistry> runtimeThreads, Loader& viewed);
  LoaderState(const LoaderState&) = delete;
  LoaderState& operator=(const LoaderState&) = delete;
  ~LoaderState();

  /// The world is stopped. A weak_ptr may still be locked, and the loader must then refuse all use.
  void markUnloaded() {
    isUnloaded = true;
    loader = nullptr;
  }

  const std::string name;
  const std::shared_ptr<ThreadRegistry> threadRegistry;
  /// Null before the first use, and after unloading.
  std::atomic<Loader*> loader{nullptr};
  std::atomic<bool> isUnloaded{false};
  HostOrigins origins;

  /// Guards the rest until `loader` is set; they do not change after that.
  std::mutex mutex;
  std::shared_ptr<ClassLoader> parent;
  /// Those that the constructor has declared. They have joined the Runtime.
  std::vector<std::shared_ptr<ClassLoader>> earlyDependencies;
  /// A UrlClassLoader has `classPath` until its first use, and `searchPath` from then on.
  std::optional<ClassPath> classPath;
  std::unique_ptr<SearchPath> searchPath;

  // The loader's constructor sets these.
  DelegationRules rules;
  /// For a final class of the library's that has a delegate of its own. Otherwise empty.
  std::function<std::unique_ptr<StockLoader>(const DelegationRules&)> makeDelegate;
  /// UrlClassLoader::Options::unorderedFolders.
  std::vector<std::string> unorderedFolders;
};

/// Registers a host's loader with its Runtime, and its ancestors if need be. The Runtime then shares ownership of them.
Loader& attach(Mutator& mutator, const ClassLoader& loader);

/// Describes the host's pointers to `loader` as a garbage collection root.
std::string describeHeldLoader(const ClassLoader& loader);

}  // namespace classload::vm
