#pragma once

#include <classload/runtime.hpp>

#include <memory>

#include "runtime/threads.hpp"

namespace classload {
namespace vm {

/// What a Runtime offers to its extensions.
///
/// In a shared build, a component has its own copy of the internals that it calls, and so of their thread-local
/// variables. Whatever depends on those has to run in the core, through a virtual function or a pointer from here.
struct ExtensionSite {
  World& world;
  /// False on the built-in core.
  bool hasJdk;
  /// Runs `work` in a HostCall.
  void (*enter)(const std::shared_ptr<ThreadRegistry>& threadRegistry, FunctionRef<void(Thread&)> work);
};

}  // namespace vm

/// Adds a component to each Runtime that has it in its options. Hosts see only the name of this class.
class Extension {
 public:
  virtual ~Extension() = default;

  /// Fills in defaults, before the Runtime reads its options.
  virtual void complete(Runtime::Options& /*options*/) const {}
  /// Called once all other parts exist. The Runtime drops the result, which may be null, after its last thread has left
  /// and before it destroys those parts.
  virtual std::shared_ptr<void> install(const vm::ExtensionSite& site) const = 0;
};

}  // namespace classload
