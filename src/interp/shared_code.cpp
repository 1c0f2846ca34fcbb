#include "interp/shared_code.hpp"

#include "runtime/finalization.hpp"

namespace classload::vm {
namespace {

std::span<Instruction> unlinkedCopyOf(const SharedCode& shared, Arena& arena) {
  auto* copy = static_cast<Instruction*>(arena.allocate(shared.code.size_bytes()));
  for (std::size_t i = 0; i < shared.code.size(); ++i) {
    const Instruction& original = shared.code[i];
    if (shared.sites[i].links()) {
      new (copy + i) Instruction{Op::Link, original.a, original.b, original.c};
    } else {
      new (copy + i) Instruction(original);
    }
  }
  return {copy, shared.code.size()};
}

const Executable& executableFor(RuntimeMethod& method, const SharedCode& shared, std::span<Instruction> code) {
  Arena& arena = method.owner->space->arena();
  Translation& made = arena.make<Translation>();
  made.code = code;
  made.sites = shared.sites.data();
  const std::span<Op> linkedOps = arena.makeArray<Op>(code.size());
  std::fill(linkedOps.begin(), linkedOps.end(), Op::Link);
  made.linkedOps = linkedOps.data();
  made.firstOperand = shared.firstOperand;
  made.hasSubroutines = shared.hasSubroutines;
  made.isGetter = shared.isGetter;
  made.handlers = shared.handlers;
  made.handlerStarts = shared.handlerStarts.data();
  Executable& executable = arena.make<Executable>();
  executable.entry.store(code.data(), std::memory_order_relaxed);
  executable.frameSlots = shared.frameSlots;
  executable.method = &method;
  executable.body = &made;
  return executable;
}

}  // namespace

std::size_t SharedCode::bytes() const {
  std::size_t total =
      sizeof *this + code.size_bytes() + sites.size_bytes() + handlers.size_bytes() + handlerStarts.size_bytes();
  for (const OwnedSwitchTable& table : switchTables) total += sizeof table + std::span(table.numbers).size_bytes();
  return total;
}

const Executable& translate(RuntimeMethod& method, bool mayBePatched) {
  Arena& arena = method.owner->space->arena();
  SharedFile& file = method.owner->file.shared();
  const Derived* known = file.code(*method.info);
  bool isFirst = false;
  if (known == nullptr) {
    // Whether such a constructor registers its object depends on the superclasses. No other translation does.
    if (method.isConstructor() && method.owner->findMethod("finalize", "()V") != nullptr) {
      const SharedCode& own = *arena.make<std::unique_ptr<SharedCode>>(translateBytecode(method));
      const Executable& made = executableFor(method, own, own.code);
      translationOf(made).registersFinalizer = registersFinalizer(method);
      return made;
    }
    std::unique_ptr<const Derived> made = translateBytecode(method);
    known = &file.addCode(*method.info, made);
    isFirst = made == nullptr;
  }
  const auto& shared = static_cast<const SharedCode&>(*known);
  return executableFor(method, shared, isFirst && !mayBePatched ? shared.code : unlinkedCopyOf(shared, arena));
}

}  // namespace classload::vm
