#pragma once

#include <array>

#include "runtime/executable.hpp"

namespace classload::vm {

/// The methods selected so far for one receiver class. Entries are filled at their first call, by the rule of
/// JVMS 5.4.6 itself, so linking builds no table and no two methods have to share an entry.
struct DispatchTable {
  using Entry = std::atomic<const Executable*>;

  struct Interface {
    const RuntimeClass* type = nullptr;
    /// Null, or one entry for each of its methods. Only public methods are entered, so invokeinterface need not check
    /// what it finds.
    std::atomic<Entry*> entries{nullptr};
  };

  /// By place, counted from 1, in the receiver's allInterfaces. They lie just before this struct, the first nearest.
  Interface& interfaceAt(std::size_t place) { return *(reinterpret_cast<Interface*>(this) - place); }
  static std::size_t hashOf(const RuntimeClass& interface) {
    return reinterpret_cast<std::uintptr_t>(&interface) * 0x9E3779B97F4A7C15U >> 58U;
  }

  /// Stands where the type at place 0 would.
  const RuntimeClass* none = nullptr;
  /// By hashOf() an interface: its place, or that of another. 0 means that the receiver does not implement it.
  std::array<std::uint8_t, 64> likelyPlaces{};

  /// The entries lie just after this struct: one for each method of the receiver and of its superclasses.
  Entry& virtualEntry(std::size_t index) { return reinterpret_cast<Entry*>(this + 1)[index]; }
};

/// A call that remembers the first few receiver classes that it met. Each call of an interface's method is one. In a
/// Runtime with a compiler, so is each virtual call.
struct CallSite {
  struct Seen {
    std::atomic<const RuntimeClass*> receiver{nullptr};
    const Executable* target = nullptr;
  };

  std::array<Seen, 2> seen;
  /// The class that the instruction names; the method may be of a supertype.
  RuntimeClass* named = nullptr;
  RuntimeMethod* method = nullptr;
  /// An invokespecial in an interface: `method` runs, once the receiver is known to implement the caller.
  bool isSpecial = false;
  /// Whether it has met a receiver that is not in `seen`, and one that selects another method than the first did.
  std::atomic<bool> hasOtherReceivers{false};
  std::atomic<bool> hasOtherTargets{false};
  std::atomic<std::uint8_t> seenTaken{0};
  /// virtualIndexOf(*method), unless that is a method of an interface.
  std::uint32_t virtualIndex = 0;
};

/// Null before the first virtual call on an instance of `receiver`.
inline DispatchTable* knownDispatchTableOf(const RuntimeClass& receiver) {
  return receiver.dispatch.get<DispatchTable>();
}

/// The number of the entry for a method of a class.
std::size_t virtualIndexOf(const RuntimeMethod& method);

/// Whether a call of `resolved` runs that very method, whatever the receiver.
inline bool isBoundStatically(const RuntimeMethod& resolved) {
  return resolved.flags().has(acc::kPrivate | acc::kFinal) || resolved.isConstructor() ||
         (resolved.owner->flags.isFinal() && !resolved.flags().isAbstract());
}

/// What a virtual call runs. `receiver` must be a subtype of the method's class.
const Executable& selectVirtual(Thread& thread, RuntimeClass& receiver, std::size_t index);
/// What selectVirtual() or selectAt() has selected for `receiver` before, or null. `resolved` is not bound statically.
const Executable* knownSelection(const RuntimeClass& receiver, const RuntimeMethod& resolved);
/// Throws IncompatibleClassChangeError if `receiver` does not implement the interface.
const Executable& selectAt(Thread& thread, RuntimeClass& receiver, CallSite& call, const RuntimeClass& caller);

}  // namespace classload::vm
