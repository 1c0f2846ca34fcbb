#include <array>
#include <bit>
#include <charconv>

#include "classfile/constant_pool.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/dump/dump_printer.hpp"

namespace classload::vm {
namespace {

/// Text is printed whole in the pool. Where it is only referred to, it is cut short at this many bytes.
constexpr std::size_t kLongestQuote = 1000;

constexpr std::array<std::string_view, 9> kReferenceKinds{"getField",      "getStatic",        "putField",
                                                          "putStatic",     "invokeVirtual",    "invokeStatic",
                                                          "invokeSpecial", "newInvokeSpecial", "invokeInterface"};

/// The shortest text that reads back as `value`.
template <class Floating>
std::string shortest(Floating value, char suffix) {
  std::array<char, 32> digits{};
  return std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr) + suffix;
}

std::string invalid(std::size_t index) { return concat("<invalid #", index, '>'); }

bool isMember(Tag tag) { return tag >= Tag::Fieldref && tag <= Tag::InterfaceMethodref; }

}  // namespace

void DumpPrinter::printConstants() {
  line("Constant pool:");
  for (std::size_t index = 1; index < pool_.size(); ++index) {
    const Tag tag = pool_.tag(index);
    if (tag == Tag::Invalid) continue;
    const std::string start = concat(rightAligned(concat('#', index), 6), " = ", padded(std::string(tagName(tag)), 19));
    if (tag == Tag::Utf8) {
      line(start, printable(pool_.utf8(index)));
    } else if (tag <= Tag::Double) {
      line(start, constant(index));
    } else {
      line(start, padded(references(index), 14), " // ", constant(index));
    }
  }
}

std::string DumpPrinter::references(std::size_t index) const {
  const Tag tag = pool_.tag(index);
  if (tag == Tag::MethodHandle) {
    const auto [kind, member] = pool_.methodHandle(index);
    return concat(static_cast<int>(kind), ":#", member);
  }
  const bool hasTwo = isMember(tag) || tag == Tag::NameAndType || tag == Tag::Dynamic || tag == Tag::InvokeDynamic;
  if (!hasTwo) return concat('#', pool_.first(index));
  return concat('#', pool_.first(index), isMember(tag) ? ".#" : ":#", pool_.second(index));
}

// Each kind of entry follows references only to simpler kinds, so a circular pool cannot make this loop.
std::string DumpPrinter::constant(std::size_t index) const {
  switch (pool_.tag(index)) {
    case Tag::Utf8: {
      const std::string_view whole = pool_.utf8(index);
      return printable(whole.substr(0, kLongestQuote)) + (whole.size() > kLongestQuote ? "..." : "");
    }
    case Tag::Integer: return concat(static_cast<std::int32_t>(pool_.bits32(index)));
    case Tag::Float: return shortest(std::bit_cast<float>(pool_.bits32(index)), 'f');
    case Tag::Long: return concat(static_cast<std::int64_t>(pool_.bits64(index)), 'l');
    case Tag::Double: return shortest(std::bit_cast<double>(pool_.bits64(index)), 'd');
    case Tag::String: return concat('"', text(pool_.first(index)), '"');
    case Tag::Class:
    case Tag::MethodType:
    case Tag::Module:
    case Tag::Package: return text(pool_.first(index));
    case Tag::NameAndType: return concat(text(pool_.first(index)), ':', text(pool_.second(index)));
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref:
      return concat(className(pool_.first(index)), '.', constant(pool_.second(index), Tag::NameAndType));
    case Tag::Dynamic:
    case Tag::InvokeDynamic:
      return concat('#', pool_.first(index), ':', constant(pool_.second(index), Tag::NameAndType));
    case Tag::MethodHandle: {
      const auto [kind, member] = pool_.methodHandle(index);
      const std::size_t row = static_cast<std::size_t>(kind) - 1;
      return concat("REF_", row < kReferenceKinds.size() ? kReferenceKinds[row] : "?", ' ',
                    isMember(pool_.tag(member)) ? constant(member) : invalid(member));
    }
    case Tag::Invalid: break;
  }
  return invalid(index);
}

std::string DumpPrinter::constant(std::size_t index, Tag wanted) const {
  return pool_.tag(index) == wanted ? constant(index) : invalid(index);
}

}  // namespace classload::vm
