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
    auto* table = new (arena.allocate(sizeof(DispatchTable) + entries * sizeof(Entry)))
        DispatchTable{arena.makeArray<std::atomic<Entry*>>(receiver.allInterfaces.size())};
    std::uninitialized_value_construct_n(&table->virtualEntry(0), entries);
    return *table;
  });
}

Entry& entryOf(RuntimeClass& receiver, const RuntimeMethod& resolved) {
  const RuntimeClass& owner = *resolved.owner;
  DispatchTable& table = tableOf(receiver);
  if (!owner.isInterface()) return table.virtualEntry(virtualIndexOf(resolved));
  const auto all = receiver.allInterfaces;
  const auto found = std::find(all.begin(), all.end(), &owner);
  if (found == all.end()) throwNotImplemented(receiver, owner);
  Entry* entries = publishOnce(table.interfaces[found - all.begin()],
                               [&] { return receiver.space->arena().makeArray<Entry>(owner.methods.size()).data(); });
  return entries[&resolved - owner.methods.data()];
}

const Executable& select(Thread& thread, RuntimeClass& receiver, RuntimeMethod& resolved) {
  if (isBoundStatically(resolved)) return executableOf(thread, resolved);
  return *publishOnce(entryOf(receiver, resolved),
                      [&] { return &executableOf(thread, selectMethod(receiver, resolved)); });
}

/// An entry may have been filled by an invokevirtual, which does not ask for a public method.
bool isKnownPublic(const Executable* known) { return known != nullptr && known->method->flags().isPublic(); }

const Executable& targetOf(Thread& thread, RuntimeClass& receiver, const InterfaceCall& call,
                           const RuntimeClass& caller) {
  RuntimeMethod& resolved = *call.method;
  if (call.isSpecial) {
    checkSpecialReceiver(receiver, caller);
    return executableOf(thread, resolved);
  }
  if ((call.named != resolved.owner || resolved.flags().isPrivate()) && !receiver.isSubtypeOf(*call.named)) {
    throwNotImplemented(receiver, *call.named);
  }
  if (isBoundStatically(resolved)) return executableOf(thread, resolved);
  const Executable* known = entryOf(receiver, resolved).load(std::memory_order_acquire);
  if (isKnownPublic(known)) return *known;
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
  if (resolved.owner->isInterface() && !isKnownPublic(known)) checkImplementation(receiver, resolved);
  if (known != nullptr) return *known->method;
  RuntimeMethod& selected = selectMethod(receiver, resolved);
  if (const Executable* code = knownExecutableOf(selected)) entry = code;
  return selected;
}

const Executable& selectVirtual(Thread& thread, RuntimeClass& receiver, std::size_t index) {
  const auto* owner = receiver.lineage.data();
  for (; index >= (*owner)->methods.size(); ++owner) index -= (*owner)->methods.size();
  return select(thread, receiver, (*owner)->methods[index]);
}

const Executable& selectInterface(Thread& thread, RuntimeClass& receiver, InterfaceCall& call,
                                  const RuntimeClass& caller) {
  const Executable& target = targetOf(thread, receiver, call, caller);
  // The call site must not outlive a receiver class that it caches, so it caches only those that live as long.
  if ((receiver.space->isPermanent() || receiver.space == caller.space) && call.seenTaken.load() < call.seen.size()) {
    if (const std::size_t place = call.seenTaken++; place < call.seen.size()) {
      call.seen[place].target = &target;
      call.seen[place].receiver.store(&receiver, std::memory_order_release);
    }
  }
  return target;
}

}  // namespace classload::vm
