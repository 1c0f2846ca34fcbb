#include "diagnose/check/inspect/enum_switches.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "diagnose/check/error_handlers.hpp"

namespace classload::vm {

void inspectEnumSwitch(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step) {
  if (step.opcode != Opcode::Invokevirtual || step.member.name != "ordinal") return;
  // Compilers map the ordinal through an array, and make the default throw.
  const ClassFile& file = method.owner->file.keepWhole();
  const ByteSpan code = file.code(*method.info).bytecode;
  const std::size_t offset = step.offset + instructionLength(code, step.offset) + 1;
  if (offset >= code.size() || Opcode{code[offset - 1]} != Opcode::Iaload ||
      !isBetween(Opcode{code[offset]}, Opcode::Tableswitch, Opcode::Lookupswitch)) {
    return;
  }
  const SwitchView cases(code, offset);
  const std::size_t fallback = offset + cases.defaultDistance();
  if (fallback >= code.size() || Opcode{code[fallback]} != Opcode::New) return;
  const std::uint16_t index = readU2(&code[fallback + 1]);
  const std::string_view thrown = file.pool.tag(index) == Tag::Class ? file.pool.className(index) : "";
  if (thrown != "java/lang/MatchException" && thrown != "java/lang/IncompatibleClassChangeError") return;

  const RuntimeClass* type = inspector.load(step.owner).type;
  if (type == nullptr) return;
  std::size_t covered = 0;
  for (std::size_t each = 0; each < cases.size(); ++each) {
    if (cases.distance(each) != cases.defaultDistance()) ++covered;
  }
  const auto constants = static_cast<std::size_t>(
      std::ranges::count_if(type->fields, [](const RuntimeField& field) { return field.flags().has(acc::kEnum); }));
  if (constants <= covered) return;
  Problem& problem =
      inspector.add(FindingKind::IncompatibleChange, binaryName(thrown),
                    concat("it has ", constants, " constants, and a switch without a default knows ", covered),
                    type->binaryName(), useOf(method, step.offset));
  problem.named = type;
  problem.isReflective = true;
  problem.isHandled = isUnderHandlerFor(inspector.mutator, method, fallback, problem.error);
}

}  // namespace classload::vm
