#pragma once

#include <string>
#include <string_view>
#include <vector>

// The types of generated code are letters. Primitives have those of descriptors, and their arrays the same in lower
// case. N is a g.Base, T a String, O any object, and a an array of objects. Only an O may be null. Strings and arrays
// have at least eight elements.
namespace classload::test {

inline constexpr std::string_view kInstanceFieldTypes = "ZBCSIJFDNTO";
inline constexpr std::string_view kAllTypes = "ZBCSIJFDNTOzbcsijfda";

std::string descriptorFor(char type);
/// What the operand stack has for a `type`.
char stackTypeOf(char type);
/// The first letter of the instructions that load, store and return a `type`.
char prefixOf(char type);
unsigned slotsFor(char type);

enum class RuleKind {
  Leaf,     ///< has no placeholders that lead to further rules
  Plain,    ///< one or a few instructions
  Library,  ///< calls the JDK or Support
  Handle,   ///< calls a VarHandle or links a call site, which is slow at first
  Faulty,   ///< throws now and then
};

/// Code that leaves a value of some type on the stack, or nothing for 'V'. In it, "@a" is a label of the rule's own,
/// and these stand for further code:
///
///     %I   a value of that type           %x   an index                     %?@a   a jump that may be taken
///     %!N  the same, but may be null      %n   a length                     %;     a statement
///     %=I  takes a value of that type     %/I  a divisor of that type       %#I    a constant of that type
///
/// An index, a length, a divisor and a "%!" cause a fault only in some places, and there only in some rounds.
using Rule = std::string;

const std::vector<Rule>& rulesFor(char type, RuleKind kind);
/// Instructions that push a constant of the stack type `type`, which is a number, T or O.
const std::vector<std::string>& constantsOf(char type);

}  // namespace classload::test
