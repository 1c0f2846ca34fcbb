#include <array>

#include "classfile/constant_pool.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/opcodes.hpp"
#include "classfile/stack_map_format.hpp"
#include "diagnose/dump/dump_printer.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kOffsetWidth = 5;

// By ItemTag.
constexpr std::array<std::string_view, 7> kPlainItems{
    "top", "int", "float", "double", "long", "null", "uninitialized this"};

}  // namespace

void DumpPrinter::printCode(Cursor& body) {
  const std::uint16_t maxStack = body.u2();
  line("Code: stack=", maxStack, ", locals=", body.u2());
  const std::uint32_t length = body.u4();
  const std::size_t codeAt = body.offset();
  const ByteSpan bytecode = body.take(length);
  indent([&] {
    for (std::size_t offset = 0; offset < bytecode.size(); offset += instructionLength(bytecode, offset)) {
      if (instructionLength(bytecode, offset) == 0) {
        report(codeAt + offset, concat("Illegal or incomplete instruction with the opcode ", bytecode[offset]));
        break;
      }
      printInstruction(bytecode, offset);
    }
    printTable(body, "Exception table", [&](unsigned /*number*/) {
      const auto [start, end, handler, caught] = Code{.bytecode = {}, .handlerTable = body.take(8)}.handler(0);
      line("from ", start, " to ", end, " target ", handler, ": ", caught == 0 ? "any" : className(caught));
    });
    printAttributes(body);
  });
}

void DumpPrinter::printInstruction(ByteSpan bytecode, std::size_t offset) {
  const OpcodeInfo& info = kOpcodeTable[bytecode[offset]];
  const auto place = static_cast<std::int64_t>(offset);
  const std::string start = concat(rightAligned(concat(offset), kOffsetWidth), ": ", info.mnemonic);
  const std::string rest = operands(&bytecode[offset], place);
  line(rest.empty() ? start : concat(padded(start, kOffsetWidth + 17), ' ', rest));
  if (info.format != OperandFormat::TableSwitch && info.format != OperandFormat::LookupSwitch) return;

  const SwitchView cases(bytecode, offset);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    line(rightAligned(concat(cases.key(index)), kOffsetWidth + 13), ": ", place + cases.distance(index));
  }
  line(rightAligned("default", kOffsetWidth + 13), ": ", place + cases.defaultDistance());
}

std::string DumpPrinter::operands(const std::uint8_t* instruction, std::int64_t offset) const {
  const std::uint8_t* at = instruction + 1;
  const auto pooled = [&](std::size_t index, const std::string& more) {
    return concat(padded(concat('#', index, more), 10), " // ", tagName(pool_.tag(index)), ' ', constant(index));
  };
  switch (kOpcodeTable[*instruction].format) {
    case OperandFormat::Local: return concat(at[0]);
    case OperandFormat::Byte: return concat(static_cast<std::int8_t>(at[0]));
    case OperandFormat::Short: return concat(readS2(at));
    case OperandFormat::ArrayType: {
      const std::string_view descriptor = newarrayDescriptor(at[0]);
      return descriptor.empty() ? concat("<invalid ", at[0], '>') : sourceName(descriptor.substr(1));
    }
    case OperandFormat::NarrowConstant: return pooled(at[0], "");
    case OperandFormat::Constant:
    case OperandFormat::DynamicCall: return pooled(readU2(at), "");
    case OperandFormat::MultiArray:
    case OperandFormat::InterfaceCall: return pooled(readU2(at), concat(", ", at[2]));
    case OperandFormat::Increment: return concat(at[0], ", ", static_cast<std::int8_t>(at[1]));
    case OperandFormat::Branch: return concat(offset + readS2(at));
    case OperandFormat::WideBranch: return concat(offset + readS4(at));
    case OperandFormat::Wide:
      return concat(kOpcodeTable[at[0]].mnemonic, ' ', localOperand(instruction),
                    Opcode{at[0]} == Opcode::Iinc ? concat(", ", readS2(at + 3)) : "");
    default: return {};
  }
}

void DumpPrinter::printLocalVariable(Cursor& body) {
  const std::uint8_t* entry = body.take(10).data();
  line("slot ", readU2(entry + 8), " from ", readU2(entry), " to ", readU2(entry) + readU2(entry + 2), ": ",
       text(readU2(entry + 4)), ' ', text(readU2(entry + 6)));
}

void DumpPrinter::printFrames(Cursor& body) {
  using namespace frame_type;
  std::int64_t offset = -1;
  printTable(body, "StackMapTable", [&](unsigned /*number*/) {
    const unsigned type = body.u1();
    if (type >= kReserved && type < kOneStackItemExtended) faultAt(body.offset() - 1, "Reserved frame type ", type);
    offset += 1 + (type < kReserved ? type % kOneStackItem : body.u2());
    line(rightAligned(concat(offset), kOffsetWidth - 2), ": ", frameChange(body, type));
  });
}

std::string DumpPrinter::frameChange(Cursor& body, unsigned type) const {
  using namespace frame_type;
  if (type < kOneStackItem || type == kSameExtended) return "same";
  if (type <= kOneStackItemExtended) return "same locals, stack = " + frameTypes(body, 1);
  if (type < kSameExtended) return concat("chop ", kSameExtended - type);
  if (type < kFull) return "append " + frameTypes(body, type - kSameExtended);
  const std::string locals = frameTypes(body, body.u2());
  return concat("locals = ", locals, ", stack = ", frameTypes(body, body.u2()));
}

std::string DumpPrinter::frameTypes(Cursor& body, unsigned count) const {
  std::string shown = "[";
  for (; count > 0; --count) {
    const std::uint8_t tag = body.u1();
    if (tag < kPlainItems.size()) {
      shown += kPlainItems[tag];
    } else if (ItemTag{tag} == ItemTag::Object) {
      shown += className(body.u2());
    } else if (ItemTag{tag} == ItemTag::Uninitialized) {
      shown += concat("uninitialized ", body.u2());
    } else {
      faultAt(body.offset() - 1, "Unknown type ", tag, " in a frame");
    }
    if (count > 1) shown += ", ";
  }
  return shown + ']';
}

}  // namespace classload::vm
