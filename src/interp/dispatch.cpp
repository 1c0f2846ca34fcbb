#include "interp/dispatch.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/publish_once.hpp"
#include "interp/calls.hpp"
#include "link/selection.hpp"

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
  return publishOnce(receiver.dispatch, [&]() -> DispatchTable& {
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
  Entry& first = publishOnce(table.interfaces[found - all.begin()], [&]() -> Entry& {
    return receiver.space->arena().makeArray<Entry>(owner.methods.size()).front();
  });
  return (&first)[&resolved - owner.methods.data()];
}

const Executable& select(Thread& thread, RuntimeClass& receiver, RuntimeMethod& resolved) {
  if (isBoundStatically(resolved)) return executableOf(thread, resolved);
  return publishOnce(entryOf(receiver, resolved),
                     [&]() -> const Executable& { return executableOf(thread, selectMethod(receiver, resolved)); });
}

}  // namespace

std::size_t virtualIndexOf(const RuntimeMethod& method) {
  return inheritedMethods(*method.owner) + static_cast<std::size_t>(&method - method.owner->methods.data());
}

RuntimeMethod& dispatch(RuntimeClass& receiver, RuntimeMethod& resolved) {
  if (isBoundStatically(resolved) || &receiver == resolved.owner) return resolved;
  Entry& entry = entryOf(receiver, resolved);
  if (const Executable* known = entry.load(std::memory_order_acquire)) return *known->method;
  RuntimeMethod& selected = selectMethod(receiver, resolved);
  if (const Executable* code = selected.executable.load(std::memory_order_acquire)) entry = code;
  return selected;
}

const Executable& selectVirtual(Thread& thread, RuntimeClass& receiver, std::size_t index) {
  const auto* owner = receiver.lineage.data();
  for (; index >= (*owner)->methods.size(); ++owner) index -= (*owner)->methods.size();
  return select(thread, receiver, (*owner)->methods[index]);
}

const Executable& selectInterface(Thread& thread, RuntimeClass& receiver, InterfaceCall& call,
                                  const RuntimeClass& caller) {
  if ((call.named != call.method->owner || call.method->flags().isPrivate()) && !receiver.isSubtypeOf(*call.named)) {
    throwNotImplemented(receiver, *call.named);
  }
  const Executable& target = select(thread, receiver, *call.method);
  // Only a class that cannot be unloaded before the caller is remembered there.
  if ((receiver.space->isPermanent() || receiver.space == caller.space) && call.seenTaken.load() < call.seen.size()) {
    if (const std::size_t place = call.seenTaken++; place < call.seen.size()) {
      call.seen[place].target = &target;
      call.seen[place].receiver.store(&receiver, std::memory_order_release);
    }
  }
  return target;
}

}  // namespace classload::vm
