#include "diagnose/check/error_handlers.hpp"

#include <algorithm>
#include <set>

#include "classfile/code_flow.hpp"
#include "link/engine.hpp"

namespace classload::vm {
namespace {

bool isOneOf(const std::uint8_t* at, Opcode general, Opcode firstShort) {
  const int fromShort = *at - static_cast<int>(firstShort);
  return Opcode{*at} == general || (fromShort >= 0 && fromShort < 4);
}

/// Whether every way on from the handler at `start` ends in throwing what it caught again.
bool alwaysRethrows(ByteSpan code, std::size_t start) {
  if (Opcode{code[start]} == Opcode::Athrow) return true;
  if (!isOneOf(&code[start], Opcode::Astore, Opcode::Astore0)) return false;
  const std::uint16_t local = localOperand(&code[start]);
  std::set<std::size_t> seen;
  for (std::vector ways{start + instructionLength(code, start)}; !ways.empty();) {
    const std::size_t offset = ways.back();
    ways.pop_back();
    if (offset <= start || offset >= code.size()) return false;  // it tries again
    if (!seen.insert(offset).second) continue;
    const std::uint8_t* at = &code[offset];
    const std::size_t next = offset + instructionLength(code, offset);
    if (isOneOf(at, Opcode::Astore, Opcode::Astore0) && localOperand(at) == local) return false;
    if (isOneOf(at, Opcode::Aload, Opcode::Aload0) && localOperand(at) == local && next < code.size() &&
        Opcode{code[next]} == Opcode::Athrow) {
      continue;
    }
    const std::vector<std::size_t> targets = jumpTargets(code, offset);
    const bool goesOn = fallsThrough(Opcode{*at});
    if (!goesOn && targets.empty() && Opcode{*at} != Opcode::Ret) return false;
    ways.insert(ways.end(), targets.begin(), targets.end());
    if (goesOn) ways.push_back(next);
  }
  return true;
}

bool endsProcess(const ConstantPool& pool, const std::uint8_t* at) {
  if (Opcode{*at} != Opcode::Invokestatic && Opcode{*at} != Opcode::Invokevirtual) return false;
  const MemberRef called = pool.member(readU2(at + 1));
  if (called.name != "exit" && called.name != "halt") return false;
  const std::string_view owner = pool.className(called.classIndex);
  return owner == "java/lang/System" || owner == "java/lang/Runtime";
}

/// The offsets of the instructions at which the ways on from `start` end, if nothing is thrown on them.
std::set<std::size_t> endsFrom(const ConstantPool& pool, ByteSpan code, std::size_t start) {
  std::set<std::size_t> seen;
  std::set<std::size_t> ends;
  for (std::vector ways{start}; !ways.empty();) {
    const std::size_t offset = ways.back();
    ways.pop_back();
    if (offset >= code.size() || !seen.insert(offset).second) continue;
    const std::vector<std::size_t> targets = jumpTargets(code, offset);
    const bool goesOn = fallsThrough(Opcode{code[offset]}) && !endsProcess(pool, &code[offset]);
    if (!goesOn && targets.empty()) ends.insert(offset);
    ways.insert(ways.end(), targets.begin(), targets.end());
    if (goesOn) ways.push_back(offset + instructionLength(code, offset));
  }
  return ends;
}

/// Whether every way on from `handler` ends the process or, if `mayThrow`, throws something. It must not have joined
/// the ways on from the instruction at `guarded` by then, as a probe at the start of a `main` that exits has.
bool alwaysGivesUp(const ConstantPool& pool, ByteSpan code, std::size_t handler, std::size_t guarded, bool mayThrow) {
  const std::set<std::size_t> ends = endsFrom(pool, code, handler);
  const auto givesUp = [&](std::size_t end) {
    return endsProcess(pool, &code[end]) || (mayThrow && Opcode{code[end]} == Opcode::Athrow);
  };
  if (ends.empty() || !std::ranges::all_of(ends, givesUp)) return false;
  return std::ranges::none_of(endsFrom(pool, code, guarded), [&](std::size_t end) { return ends.contains(end); });
}

/// Whether a handler counts that throws something else in place of the error.
enum class Translation : std::uint8_t { Counts, DoesNotCount };

bool hasHandler(Mutator& mutator, const RuntimeMethod& method, std::size_t offset, const JavaException& error,
                Translation translation) {
  const ClassFile& file = method.owner->file.keepWhole();
  const Code code = file.code(*method.info);
  for (std::size_t i = 0; i < code.handlerCount(); ++i) {
    const ExceptionHandler handler = code.handler(i);
    if (offset < handler.start || offset >= handler.end || handler.catchType == 0) continue;
    const std::string_view caught = file.pool.className(handler.catchType);
    Engine& engine = mutator.world().get<Engine>();
    if (!engine.isInstance(mutator, error, caught) || alwaysRethrows(code.bytecode, handler.handler)) continue;
    // Code that wraps whatever comes does not expect a class to fail to link.
    const bool isByChance = (caught == "java/lang/Throwable" || caught == "java/lang/Error") &&
                            engine.isInstance(mutator, error, "java/lang/LinkageError");
    const bool mayThrow = translation == Translation::DoesNotCount || isByChance;
    if (!alwaysGivesUp(file.pool, code.bytecode, handler.handler, offset, mayThrow)) return true;
  }
  return false;
}

}  // namespace

bool isUnderHandlerFor(Mutator& mutator, const RuntimeMethod& method, std::size_t offset, const JavaException& error) {
  return hasHandler(mutator, method, offset, error, Translation::Counts);
}

bool recoversFrom(Mutator& mutator, const RuntimeMethod& method, std::size_t offset, const JavaException& error) {
  return hasHandler(mutator, method, offset, error, Translation::DoesNotCount);
}

}  // namespace classload::vm
