#include "runtime/dispatch.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/publish_once.hpp"
#include "link/selection.hpp"
#include "runtime/calls.hpp"

namespace classload::vm {
namespace {

using Entry = DispatchTable::Entry;

[[noreturn]] void throwNotImplemented(const RuntimeClass& receiver, const RuntimeClass& wanted) {
  throw IncompatibleClassChangeError(
      concat("Class ", receiver.binaryName(), " does not implement the requested interface ", wanted.binaryName()));
}

std::size_t inheritedMethods(const RuntimeClass& type) {
  std::size_t count = 0;
  for (const RuntimeClass* above = type.superclass; above != nullptr; above = above->superclass) {
    count += above->methods.size();
  }
  return count;
}

DispatchTable& tableOf(RuntimeClass& receiver) {
  return receiver.dispatch.getOrMake<DispatchTable>([&]() -> DispatchTable& {
    Arena& arena = receiver.space->arena();
    const std::size_t entries = inheritedMethods(receiver) + receiver.methods.size();
    const std::size_t before = receiver.allInterfaces.size() * sizeof(DispatchTable::Interface);
    void* memory = arena.allocate(before + sizeof(DispatchTable) + entries * sizeof(Entry));
    auto* table = new (static_cast<std::byte*>(memory) + before) DispatchTable;
    std::uninitialized_value_construct_n(&table->virtualEntry(0), entries);
    for (std::size_t place = receiver.allInterfaces.size(); place > 0; --place) {
      const RuntimeClass& interface = *receiver.allInterfaces[place - 1];
      new (&table->interfaceAt(place)) DispatchTable::Interface{&interface};
      table->likelyPlaces[DispatchTable::hashOf(interface)] = std::min<std::size_t>(place, UINT8_MAX);
    }
    return *table;
  });
}

/// Null if `receiver` does not implement it.
DispatchTable::Interface* findInterface(DispatchTable& table, const RuntimeClass& receiver,
                                        const RuntimeClass& wanted) {
  const std::size_t likely = table.likelyPlaces[DispatchTable::hashOf(wanted)];
  if (likely != 0 && table.interfaceAt(likely).type == &wanted) return &table.interfaceAt(likely);
  const auto found = std::ranges::find(receiver.allInterfaces, &wanted);
  return found != receiver.allInterfaces.end() ? &table.interfaceAt(found - receiver.allInterfaces.begin() + 1)
                                               : nullptr;
}

Entry& entryOf(RuntimeClass& receiver, const RuntimeMethod& resolved) {
  const RuntimeClass& owner = *resolved.owner;
  DispatchTable& table = tableOf(receiver);
  if (!owner.isInterface()) return table.virtualEntry(virtualIndexOf(resolved));
  DispatchTable::Interface* found = findInterface(table, receiver, owner);
  if (found == nullptr) throwNotImplemented(receiver, owner);
  Entry* entries = publishOnce(found->entries,
                               [&] { return receiver.space->arena().makeArray<Entry>(owner.methods.size()).data(); });
  return entries[&resolved - owner.methods.data()];
}

/// An invokevirtual may select a method that is not public for an interface's method.
bool mayEnter(const RuntimeMethod& resolved, const RuntimeMethod& selected) {
  return !resolved.owner->isInterface() || selected.flags().isPublic();
}

const Executable& select(Thread& thread, RuntimeClass& receiver, RuntimeMethod& resolved) {
  if (isBoundStatically(resolved)) return executableOf(thread, resolved);
  Entry& entry = entryOf(receiver, resolved);
  if (const Executable* known = entry.load(std::memory_order_acquire)) return *known;
  const Executable& selected = executableOf(thread, selectMethod(receiver, resolved));
  return mayEnter(resolved, *selected.method) ? *publishOnce(entry, [&] { return &selected; }) : selected;
}

const Executable& targetOf(Thread& thread, RuntimeClass& receiver, const CallSite& call, const RuntimeClass& caller) {
  RuntimeMethod& resolved = *call.method;
  if (call.isSpecial) {
    checkSpecialReceiver(receiver, caller);
    return executableOf(thread, resolved);
  }
  if ((call.named != resolved.owner || resolved.flags().isPrivate()) && !receiver.isSubtypeOf(*call.named)) {
    throwNotImplemented(receiver, *call.named);
  }
  if (isBoundStatically(resolved)) return executableOf(thread, resolved);
  const Entry& entry =
      resolved.owner->isInterface() ? entryOf(receiver, resolved) : tableOf(receiver).virtualEntry(call.virtualIndex);
  const Executable* known = entry.load(std::memory_order_acquire);
  if (known != nullptr && (!call.named->isInterface() || known->method->flags().isPublic())) return *known;
  if (call.named->isInterface()) checkImplementation(receiver, resolved);
  return select(thread, receiver, resolved);
}

}  // namespace

std::size_t virtualIndexOf(const RuntimeMethod& method) {
  return inheritedMethods(*method.owner) + static_cast<std::size_t>(&method - method.owner->methods.data());
}

RuntimeMethod& dispatch(RuntimeClass& receiver, RuntimeMethod& resolved) {
  if (isBoundStatically(resolved) || &receiver == resolved.owner) return resolved;
  Entry& entry = entryOf(receiver, resolved);
  const Executable* known = entry.load(std::memory_order_acquire);
  if (known != nullptr) return *known->method;
  if (resolved.owner->isInterface()) checkImplementation(receiver, resolved);
  RuntimeMethod& selected = selectMethod(receiver, resolved);
  if (const Executable* code = knownExecutableOf(selected)) entry = code;
  return selected;
}

const Executable& selectVirtual(Thread& thread, RuntimeClass& receiver, std::size_t index) {
  const auto* owner = receiver.lineage.data();
  for (; index >= (*owner)->methods.size(); ++owner) index -= (*owner)->methods.size();
  return select(thread, receiver, (*owner)->methods[index]);
}

const Executable* knownSelection(const RuntimeClass& receiver, const RuntimeMethod& resolved) {
  DispatchTable* table = knownDispatchTableOf(receiver);
  const RuntimeClass& owner = *resolved.owner;
  if (table == nullptr || !receiver.isSubtypeOf(owner)) return nullptr;
  if (!owner.isInterface()) return table->virtualEntry(virtualIndexOf(resolved)).load(std::memory_order_acquire);
  const Entry* entries = findInterface(*table, receiver, owner)->entries.load(std::memory_order_acquire);
  return entries != nullptr ? entries[&resolved - owner.methods.data()].load(std::memory_order_acquire) : nullptr;
}

const Executable& selectAt(Thread& thread, RuntimeClass& receiver, CallSite& call, const RuntimeClass& caller) {
  const Executable& target = targetOf(thread, receiver, call, caller);
  if (call.hasOtherTargets.load(std::memory_order_relaxed) && call.hasOtherReceivers.load(std::memory_order_relaxed)) {
    return target;
  }
  // The call site must not outlive a receiver class that it caches, so it caches only those that live as long.
  std::uint8_t place = call.seenTaken.load();
  if (place < call.seen.size() && receiver.space->outlives(*caller.space)) {
    if (!call.seenTaken.compare_exchange_strong(place, place + 1)) return target;
    call.seen[place].target = &target;
    call.seen[place].receiver.store(&receiver, std::memory_order_release);
  } else if (!call.hasOtherReceivers.load(std::memory_order_relaxed)) {
    call.hasOtherReceivers.store(true, std::memory_order_relaxed);
  }
  if (call.seen[0].receiver.load(std::memory_order_acquire) == nullptr || call.seen[0].target != &target) {
    call.hasOtherTargets.store(true, std::memory_order_relaxed);
  }
  return target;
}

}  // namespace classload::vm
