#include "jit/generate/method_shape.hpp"

#include <algorithm>

#include "jit/conventions.hpp"

namespace classload::vm::jit {
namespace {

/// Compiling holds up collections, so it has to end within some milliseconds.
constexpr std::size_t kMostInstructionsOfMethod = 8000;
/// So many cases of a switch take about as much machine code as one instruction.
constexpr std::size_t kCasesPerInstruction = 4;

const CompiledMethod& analyzed(const Executable& code, CodeMemory& memory) {
  CompiledMethod& method = compiledMethodOf(code);
  if (!method.loopEnds.empty()) return method;
  const Translation& translation = translationOf(code);
  Arena& arena = code.method->owner->space->arena();
  Liveness liveness(code, Liveness::Arguments::All);
  const auto rows = arena.makeArray<std::uint64_t>(liveness.resultWords());
  liveness.solve(rows);
  const auto ends = arena.makeArray<std::uint32_t>(translation.code.size());
  for (std::size_t index = 0; index < ends.size(); ++index) {
    forEachJumpTarget(translation, index, [&](std::size_t target) {
      if (target <= index) ends[target] = static_cast<std::uint32_t>(index + 1);
    });
  }
  memory.countBytes(rows.size_bytes() + ends.size_bytes());
  method.liveSlots = rows;
  method.loopEnds = ends;
  return method;
}

}  // namespace

bool MethodShape::canCompile(const Executable& code) {
  return code.frameSlots <= kMostSlots && translationOf(code).code.size() <= kMostInstructionsOfMethod &&
         Liveness(code, Liveness::Arguments::All).isFeasible();
}

MethodShape::MethodShape(const Executable& code, CodeMemory& memory)
    : liveness_(code, Liveness::Arguments::All, analyzed(code, memory).liveSlots),
      loopEnds_(compiledMethodOf(code).loopEnds) {}

bool MethodShape::isInLoop(std::size_t index) const {
  return std::ranges::any_of(loopEnds_.first(index + 1), [&](std::uint32_t end) { return end > index; });
}

void forEachJumpTarget(const Translation& translation, std::size_t index, FunctionRef<void(std::size_t)> visit) {
  const Instruction& at = translation.code[index];
  if ((translation.sites[index].uses & use::kBranches) != 0) {
    visit(index + at.operand.pair.distance / kInstructionBytes);
  } else if (const Op op = translation.opOf(&at); op == Op::TableSwitch || op == Op::LookupSwitch) {
    for (const std::int32_t distance : at.operand.table->distances) visit(index + distance / kInstructionBytes);
  }
}

std::size_t countLinkedInstructions(const Translation& translation, std::size_t most) {
  std::vector<bool> isReached(translation.code.size());
  std::vector<std::size_t> ahead{0};
  std::size_t count = 0;
  while (!ahead.empty() && count <= most) {
    std::size_t index = ahead.back();
    ahead.pop_back();
    for (; !isReached[index] && count <= most && translation.opOf(&translation.code[index]) != Op::Link; ++index) {
      isReached[index] = true;
      const std::size_t before = ahead.size();
      forEachJumpTarget(translation, index, [&](std::size_t target) { ahead.push_back(target); });
      count += 1 + (ahead.size() - before) / kCasesPerInstruction;
      if ((translation.sites[index].uses & use::kNeverFallsThrough) != 0) break;
    }
  }
  return count;
}

}  // namespace classload::vm::jit
