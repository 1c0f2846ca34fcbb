#include "jdk/lang/null_pointer_message.hpp"

#include "base/text.hpp"
#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/lang/operand_sources.hpp"

namespace classload::vm {
namespace {

/// How many fields and elements deep an expression is spelt out.
constexpr int kMostDetail = 5;
/// Beyond this product of a method's length and its stack, the cause is not worth finding.
constexpr std::size_t kMostSlotsToAnalyze = 1'000'000;

bool isCall(Opcode opcode) { return isBetween(opcode, Opcode::Invokevirtual, Opcode::Invokeinterface); }

std::string_view elementName(Opcode opcode, Opcode forInt) {
  constexpr std::string_view kNames[] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
  return kNames[distance(opcode, forInt)];
}

std::string shortened(std::string name) {
  constexpr std::string_view kPackage = "java.lang.";
  if (name.starts_with("java.lang.Object") || name.starts_with("java.lang.String")) name.erase(0, kPackage.size());
  return name;
}

class Describer {
 public:
  explicit Describer(const RuntimeMethod& method)
      : method_(method), file_(method.owner->file.keepWhole()), code_(file_.code(*method.info)) {}

  std::string describe(std::size_t offset) {
    std::string action = failedAction(offset);
    if (action.empty() || code_.bytecode.size() * code_.maxStack > kMostSlotsToAnalyze) return action;
    const OperandSources sources(code_, file_.pool);
    const Opcode opcode = opcodeAt(offset);
    const OpcodeInfo& info = opcodeInfo(opcode);
    const std::size_t depth =
        (info.hasFixedEffect() ? slotsIn(info.pops) : operandEffect(at(offset), file_.pool).poppedSlots) - 1;
    const std::string culprit = expression(sources, offset, depth, kMostDetail);
    if (culprit.empty()) return action;
    const bool isResult = isCall(opcodeAt(sources.sourceOf(offset, depth).value_or(offset)));
    return concat(action, isResult ? " because the return value of \"" : " because \"", culprit, "\" is null");
  }

 private:
  const std::uint8_t* at(std::size_t offset) const { return &code_.bytecode[offset]; }
  Opcode opcodeAt(std::size_t offset) const { return opcodeBehindWide(at(offset)); }
  MemberRef memberAt(std::size_t offset) const { return file_.pool.member(readU2(at(offset) + 1)); }

  std::string qualifiedName(const MemberRef& member) const {
    std::string owner = dotted(file_.pool.className(member.classIndex));
    if (owner == "java.lang.Object" || owner == "java.lang.String") owner = shortened(owner);
    return concat(owner, '.', member.name);
  }

  std::string methodAt(std::size_t offset) const {
    const MemberRef called = memberAt(offset);
    std::string parameters;
    for (const std::string_view type : parameterTypes(called.descriptor)) {
      parameters += concat(parameters.empty() ? "" : ", ", shortened(utf8ToModified(sourceName(type))));
    }
    return concat(qualifiedName(called), '(', parameters, ')');
  }

  std::string failedAction(std::size_t offset) const {
    const Opcode opcode = opcodeAt(offset);
    if (isBetween(opcode, Opcode::Iaload, Opcode::Saload)) {
      return concat("Cannot load from ", elementName(opcode, Opcode::Iaload), " array");
    }
    if (isBetween(opcode, Opcode::Iastore, Opcode::Sastore)) {
      return concat("Cannot store to ", elementName(opcode, Opcode::Iastore), " array");
    }
    if (isCall(opcode) && opcode != Opcode::Invokestatic && memberAt(offset).name != "<init>") {
      return concat("Cannot invoke \"", methodAt(offset), '"');
    }
    switch (opcode) {
      case Opcode::Arraylength: return "Cannot read the array length";
      case Opcode::Athrow: return "Cannot throw exception";
      case Opcode::Monitorenter: return "Cannot enter synchronized block";
      case Opcode::Monitorexit: return "Cannot exit synchronized block";
      case Opcode::Getfield: return concat("Cannot read field \"", memberAt(offset).name, '"');
      case Opcode::Putfield: return concat("Cannot assign field \"", memberAt(offset).name, '"');
      default: return {};
    }
  }

  /// From the LocalVariableTable (JVMS 4.7.13); empty if that does not say.
  std::string_view declaredName(std::size_t offset, std::size_t local) const {
    constexpr std::size_t kRowBytes = 10;
    const ByteSpan table = file_.attribute(code_.attributesAt, "LocalVariableTable").value_or(ByteSpan());
    for (std::size_t row = 2; row + kRowBytes <= table.size(); row += kRowBytes) {
      const std::size_t start = readU2(&table[row]);
      const std::uint16_t name = readU2(&table[row + 4]);
      const bool covers = offset >= start && offset <= start + readU2(&table[row + 2]);
      if (covers && readU2(&table[row + 8]) == local && file_.pool.tag(name) == Tag::Utf8) return file_.pool.utf8(name);
    }
    return {};
  }

  std::string localName(std::size_t offset, bool mayBeAssigned) const {
    const std::size_t local = localOperand(at(offset));
    if (const std::string_view name = declaredName(offset, local); !name.empty()) return std::string(name);
    if (mayBeAssigned || local >= method_.argumentSlots()) return concat("<local", local, '>');
    std::size_t slot = method_.flags().isStatic() ? 0 : 1;
    if (local < slot) return "this";
    int number = 0;
    for (const std::string_view type : parameterTypes(method_.descriptor())) {
      if (slot <= local) ++number;
      slot += slotsOf(type[0]);
    }
    return concat("<parameter", number, '>');
  }

  /// The operand at `depth` before the instruction at `user`, as source code would have it; empty if unknown.
  std::string expression(const OperandSources& sources, std::size_t user, std::size_t depth, int detail) const {
    const std::optional<std::size_t> source = sources.sourceOf(user, depth);
    if (detail == 0 || !source) return {};
    const std::size_t offset = *source;
    const Opcode opcode = opcodeAt(offset);
    if (opcode == Opcode::Iload || opcode == Opcode::Aload || isBetween(opcode, Opcode::Iload0, Opcode::Iload3) ||
        isBetween(opcode, Opcode::Aload0, Opcode::Aload3)) {
      return localName(offset, sources.mayBeAssigned(user, localOperand(at(offset))));
    }
    if (isBetween(opcode, Opcode::IconstM1, Opcode::Iconst5)) {
      return concat(static_cast<int>(opcode) - static_cast<int>(Opcode::Iconst0));
    }
    if (isCall(opcode)) return methodAt(offset);
    const auto orDots = [](const std::string& text) { return text.empty() ? "..." : text; };
    switch (opcode) {
      case Opcode::AconstNull: return "null";
      case Opcode::Bipush: return concat(int{static_cast<std::int8_t>(at(offset)[1])});
      case Opcode::Sipush: return concat(readS2(at(offset) + 1));
      case Opcode::Getstatic: return qualifiedName(memberAt(offset));
      case Opcode::Getfield: {
        const std::string holder = expression(sources, offset, 0, detail - 1);
        return concat(holder, holder.empty() ? "" : ".", memberAt(offset).name);
      }
      case Opcode::Iaload:
      case Opcode::Aaload:
        return concat(orDots(expression(sources, offset, 1, detail - 1)), '[',
                      orDots(expression(sources, offset, 0, detail - 1)), ']');
      default: return {};
    }
  }

  const RuntimeMethod& method_;
  const ClassFile& file_;
  Code code_;
};

}  // namespace

std::string describeNullPointer(const FrameInfo& frame) {
  return frame.offset < 0 ? std::string() : Describer(*frame.method).describe(static_cast<std::size_t>(frame.offset));
}

}  // namespace classload::vm
