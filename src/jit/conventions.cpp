#include "jit/conventions.hpp"

#include <bit>

namespace classload::vm::jit {
namespace {

// offsetof is only for types of standard layout.
std::int32_t offsetIn(const auto& object, const auto& member) {
  return static_cast<std::int32_t>(reinterpret_cast<const std::byte*>(&member) -
                                   reinterpret_cast<const std::byte*>(&object));
}

/// The standard leaves open which of a span's two words comes first.
Offsets::OfSpan spanAt(std::int32_t offset) {
  const std::array<int, 1> one{};
  const bool startsWithSize = std::bit_cast<std::array<std::size_t, 2>>(std::span<const int>(one))[0] == one.size();
  return startsWithSize ? Offsets::OfSpan{offset + 8, offset} : Offsets::OfSpan{offset, offset + 8};
}

}  // namespace

Offsets::Offsets(Thread& thread)
    : fuel(offsetIn(thread, thread.budget().fuel())), freeRuns(offsetIn(thread, *thread.freeRuns())) {
  const RuntimeClass type{};
  typeLetter = offsetIn(type, type.type);
  classFlags = offsetIn(type, type.flags);
  dispatch = offsetIn(type, type.dispatch);
  component = offsetIn(type, type.component);
  mirror = offsetIn(type, type.mirror);
  lineage = spanAt(offsetIn(type, type.lineage));
  allInterfaces = spanAt(offsetIn(type, type.allInterfaces));
  const Executable code{};
  machineCode = offsetIn(code, code.machineCode);
  shortcut = offsetIn(code, code.binding.shortcut);
  bindingData = offsetIn(code, code.binding.data);
  function = offsetIn(code, code.binding.function);
  forwarder = offsetIn(code, code.binding.forwarder);
  bytecode = offsetIn(code, code.bytecode);
}

}  // namespace classload::vm::jit
