#include <algorithm>
#include <array>

#include "base/input_limits.hpp"
#include "diagnose/dump/dump_printer.hpp"

namespace classload::vm {
namespace {

/// JVMS tables 4.7.20-A to C. In `words`, "%1" and "%2" stand for an operand of that many bytes.
struct AnnotationTarget {
  std::uint8_t type;
  std::string_view words;
  bool hasRanges = false;
};

constexpr AnnotationTarget kAnnotationTargets[] = {
    {0x00, "type parameter %1"},
    {0x01, "type parameter %1"},
    {0x10, "interface %2"},
    {0x11, "type parameter %1, bound %1"},
    {0x12, "type parameter %1, bound %1"},
    {0x13, "the field's type"},
    {0x14, "the return type"},
    {0x15, "the receiver"},
    {0x16, "parameter %1"},
    {0x17, "thrown type %2"},
    {0x40, "a local variable", true},
    {0x41, "a resource variable", true},
    {0x42, "the catch type of handler %2"},
    {0x43, "instanceof at %2"},
    {0x44, "new at %2"},
    {0x45, "a constructor reference at %2"},
    {0x46, "a method reference at %2"},
    {0x47, "a cast at %2, type %1"},
    {0x48, "a constructor call at %2, type argument %1"},
    {0x49, "a method call at %2, type argument %1"},
    {0x4A, "a constructor reference at %2, type argument %1"},
    {0x4B, "a method reference at %2, type argument %1"},
};

std::string annotationTarget(Cursor& body) {
  const std::uint8_t type = body.u1();
  const auto* target = std::ranges::find(kAnnotationTargets, type, &AnnotationTarget::type);
  if (target == std::end(kAnnotationTargets)) faultAt(body.offset() - 1, "Unknown annotation target ", type);
  std::string shown;
  for (std::size_t at = 0; at < target->words.size(); ++at) {
    if (target->words[at] == '%') {
      shown += concat(target->words[++at] == '1' ? body.u1() : body.u2());
    } else {
      shown += target->words[at];
    }
  }
  for (unsigned count = target->hasRanges ? body.u2() : 0; count > 0; --count) {
    const std::uint8_t* range = body.take(6).data();
    shown += concat(", slot ", readU2(range + 4), " from ", readU2(range), " to ", readU2(range) + readU2(range + 2));
  }
  return shown == "interface 65535" ? "the superclass" : shown;
}

/// JVMS 4.7.20.2: the way to the annotated part of the type.
std::string annotationPath(Cursor& body) {
  constexpr std::array<std::string_view, 4> kSteps{"element", "inner type", "wildcard bound", "type argument"};
  std::string shown;
  for (unsigned count = body.u1(); count > 0; --count) {
    const std::uint8_t kind = body.u1();
    if (kind >= kSteps.size()) faultAt(body.offset() - 1, "Unknown kind ", kind, " in a type path");
    const std::uint8_t argument = body.u1();
    shown += concat(" > ", kSteps[kind], kind + 1U == kSteps.size() ? concat(' ', argument) : "");
  }
  return shown;
}

}  // namespace

void DumpPrinter::printTypeAnnotation(Cursor& body) {
  const std::string target = annotationTarget(body);
  const std::string path = annotationPath(body);
  line(annotation(body, 0), " on ", target, path);
}

void DumpPrinter::printAnnotations(Cursor& body, std::string_view title) {
  printTable(body, title, [&](unsigned /*number*/) { line(annotation(body, 0)); });
}

std::string DumpPrinter::annotation(Cursor& body, std::size_t depth) const {
  std::string shown = concat('@', text(body.u2()), '(');
  for (unsigned count = body.u2(); count > 0; --count) {
    shown += text(body.u2()) + '=';
    shown += annotationValue(body, depth + 1) + (count > 1 ? ", " : "");
  }
  return shown + ')';
}

/// JVMS 4.7.16.1.
std::string DumpPrinter::annotationValue(Cursor& body, std::size_t depth) const {
  if (depth > kMaxAnnotationDepth) faultAt(body.offset(), "Annotations are nested over ", kMaxAnnotationDepth, " deep");
  const auto tag = static_cast<char>(body.u1());
  if (tag == '@') return annotation(body, depth);
  const std::uint16_t first = body.u2();
  if (tag == 's') return concat('"', text(first), '"');
  if (tag == 'c') return text(first) + ".class";
  if (tag == 'e') return concat(text(first), '.', text(body.u2()));
  if (tag != '[') return constant(first);
  std::string shown = "[";
  for (unsigned count = first; count > 0; --count) shown += annotationValue(body, depth + 1) + (count > 1 ? ", " : "");
  return shown + ']';
}

}  // namespace classload::vm
