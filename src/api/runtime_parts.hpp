#pragma once

#include <classload/runtime.hpp>

#include "api/callbacks/host_objects.hpp"
#include "api/host_references.hpp"
#include "interp/interpreter.hpp"
#include "jdk/vm_flags.hpp"
#include "loader/loaders.hpp"
#include "loader/near_misses.hpp"
#include "runtime/class_library.hpp"
#include "runtime/runtime_engine.hpp"
#include "runtime/strings.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {

/// The owner of all parts of one Runtime.
class RuntimeParts {
 public:
  static constexpr PartId kPart = PartId::Owner;

  RuntimeParts(Runtime::Options options, const VmFlags& flags);
  RuntimeParts(const RuntimeParts&) = delete;
  RuntimeParts& operator=(const RuntimeParts&) = delete;
  ~RuntimeParts();

  static RuntimeParts& of(const Mutator& mutator) { return mutator.world().get<RuntimeParts>(); }

  const std::shared_ptr<ThreadRegistry>& threadRegistry() const { return threads_.threadRegistry(); }
  HostReferenceTable& hostReferences() { return hostReferences_; }
  HostObjects& hostObjects() { return hostObjects_; }
  World& world() { return world_; }
  Loaders& loaders() const { return *loaders_; }
  NearMisses& nearMisses() { return nearMisses_; }
  /// Empty on the built-in core.
  const std::string& javaHome() const { return javaHome_; }
  /// 0 on the built-in core.
  int javaVersion() const { return javaVersion_; }
  std::chrono::nanoseconds shutdownGrace() const { return shutdownGrace_; }

 private:
  void makeLibrary(Runtime::Options& options, const VmFlags& flags);

  // Each part may use those declared above it, even in its destructor.
  World world_;
  Heap heap_;
  RuntimeEngine engine_;
  Interpreter interpreter_;
  StringTable strings_;
  Threads threads_;
  HostReferenceTable hostReferences_;
  std::unique_ptr<Loaders> loaders_;
  std::unique_ptr<ClassLibrary> library_;
  HostObjects hostObjects_;

  NearMisses nearMisses_;
  std::string javaHome_;
  int javaVersion_ = 0;
  std::chrono::nanoseconds shutdownGrace_;
  std::vector<std::shared_ptr<void>> extensions_;
};

}  // namespace classload::vm
