#pragma once

#include <classload/errors.hpp>

#include "base/spin_lock.hpp"
#include "heap/mutator.hpp"

namespace classload::vm {

/// What linking and initialization remember of one class. It and all that it points to live in the class's arena.
struct LinkState {
  /// Held to store ConstantValues, which must happen once, and to settle the nest host.
  SpinLock lock;
  bool hasStringConstants = false;
  /// Class.getModifiers(), which has to search the InnerClasses attribute; -1 until it is first asked for.
  std::atomic<std::int32_t> modifiers{-1};
  std::atomic<const Mutator*> initializer{nullptr};
  /// Set before the stage becomes Failed.
  const JavaException* initializationFailure = nullptr;
  std::string_view failedInThread;
  /// What the constants have been resolved to, in groups; see resolution.cpp. Null before the first.
  std::atomic<std::atomic<void*>*> resolved{nullptr};
  std::atomic<RuntimeClass*> nestHost{nullptr};
  /// Set before `nestHost`.
  std::string_view nestHostError;
  /// The overridable methods whose descriptors need loader constraints, once a subtype of another loader has asked.
  std::atomic<const std::span<RuntimeMethod*>*> constrainedMethods{nullptr};
};

/// Null until something has been remembered.
inline LinkState* knownLinkStateOf(const RuntimeClass& type) { return type.linkState.get<LinkState>(); }

inline LinkState& linkStateOf(RuntimeClass& type) {
  return type.linkState.getOrMake<LinkState>([&]() -> LinkState& { return type.space->arena().make<LinkState>(); });
}

}  // namespace classload::vm
