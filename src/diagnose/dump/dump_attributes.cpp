#include <classload/errors.hpp>

#include <algorithm>

#include "classfile/constant_pool.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/module_info.hpp"
#include "diagnose/dump/dump_printer.hpp"

namespace classload::vm {
namespace {

/// Code and Record hold attributes of their own. Below this depth they cannot occur, so they are not decoded.
constexpr std::size_t kDeepestTable = 3;

/// " to a, b", or nothing.
std::string listed(std::string_view word, const std::vector<std::string_view>& names) {
  std::string text;
  for (const std::string_view name : names) text += concat(text.empty() ? word : ", ", printable(dotted(name)));
  return text;
}

}  // namespace

void DumpPrinter::printAttributes(Cursor& in) {
  for (unsigned count = in.u2(); count > 0; --count) {
    const std::uint16_t nameIndex = in.u2();
    const std::string_view name = pool_.tag(nameIndex) == Tag::Utf8 ? pool_.utf8(nameIndex) : "unnamed";
    Cursor body = in.attributeBody(name);
    Attribute attribute = attributeNamed(name);
    const bool nests = attribute == Attribute::Code || attribute == Attribute::Record;
    if (!existsInVersion(attribute, majorVersion_) || (nests && depth_ >= kDeepestTable))
      attribute = Attribute::Unknown;
    // Its length says where the next one starts, whatever is wrong inside.
    tolerate([&] { printAttribute(attribute, text(nameIndex), body); });
  }
}

void DumpPrinter::printAttribute(Attribute attribute, const std::string& name, Cursor& body) {
  const auto table = [&](FunctionRef<void()> printEntry) {
    printTable(body, name, [&](unsigned /*number*/) { printEntry(); });
  };
  switch (attribute) {
    case Attribute::Code: printCode(body); break;
    case Attribute::StackMapTable:
      if (body.left() > 0) printFrames(body);
      break;
    case Attribute::LineNumberTable:
      table([&] {
        const std::uint16_t offset = body.u2();
        line("line ", body.u2(), ": ", offset);
      });
      break;
    case Attribute::LocalVariableTable:
    case Attribute::LocalVariableTypeTable: table([&] { printLocalVariable(body); }); break;
    case Attribute::ConstantValue:
    case Attribute::Signature:
    case Attribute::SourceFile:
    case Attribute::NestHost: line(name, ": ", constant(body.u2())); break;
    case Attribute::Exceptions:
    case Attribute::NestMembers:
    case Attribute::PermittedSubclasses: table([&] { line(className(body.u2())); }); break;
    case Attribute::Synthetic:
    case Attribute::Deprecated: line(name); break;
    case Attribute::EnclosingMethod: {
      const std::string owner = className(body.u2());
      const std::uint16_t method = body.u2();
      line(name, ": ", owner, method == 0 ? "" : '.' + constant(method, Tag::NameAndType));
      break;
    }
    case Attribute::MethodParameters:
      for (unsigned count = body.u1(), number = 0; number < count; ++number) {
        const std::uint16_t parameter = body.u2();
        line("parameter ", number, ": ", modifiers(FlagsOf::Field, body.u2()), parameter == 0 ? "?" : text(parameter));
      }
      break;
    case Attribute::InnerClasses: table([&] { printInnerClass(body); }); break;
    case Attribute::BootstrapMethods:
      printTable(body, name, [&](unsigned number) { printBootstrapMethod(body, number); });
      break;
    case Attribute::Record:
      table([&] {
        const std::uint16_t component = body.u2();
        line(declaration(FlagsOf::Field, component, body.u2()), ';');
        indent([&] { printAttributes(body); });
      });
      break;
    case Attribute::VisibleAnnotations:
    case Attribute::InvisibleAnnotations: printAnnotations(body, name); break;
    case Attribute::VisibleParameterAnnotations:
    case Attribute::InvisibleParameterAnnotations:
      for (unsigned count = body.u1(), number = 0; number < count; ++number) {
        printAnnotations(body, concat(name, " of parameter ", number));
      }
      break;
    case Attribute::VisibleTypeAnnotations:
    case Attribute::InvisibleTypeAnnotations: table([&] { printTypeAnnotation(body); }); break;
    case Attribute::SourceDebugExtension: printDebugExtension(body, name); break;
    case Attribute::AnnotationDefault: line(name, ": ", annotationValue(body, 0)); break;
    default:
      line(name, ": ", body.left(), " bytes");
      if (name == "Module" && depth_ == 0 && !std::exchange(hasPrintedModule_, true)) printModule(body.offset());
      return;
  }
  body.expectEnd();
}

void DumpPrinter::printDebugExtension(Cursor& body, std::string_view title) {
  const std::size_t start = body.offset();
  std::string_view rest = file_.text().substr(start, body.take(body.left()).size());
  line(title, ':');
  while (!rest.empty()) {
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    line("  ", printable(rest.substr(0, end)));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
}

void DumpPrinter::printInnerClass(Cursor& body) {
  const std::uint16_t inner = body.u2();
  const std::uint16_t outer = body.u2();
  const std::uint16_t name = body.u2();
  line(modifiers(FlagsOf::InnerClass, body.u2()), name == 0 ? "" : text(name) + " = ", className(inner),
       outer == 0 ? "" : " of " + className(outer));
}

void DumpPrinter::printBootstrapMethod(Cursor& body, unsigned number) {
  line(number, ": ", constant(body.u2(), Tag::MethodHandle));
  indent([&] { printTable(body, "arguments", [&](unsigned /*number*/) { line(constant(body.u2())); }); });
}

void DumpPrinter::printModule(std::size_t offset) {
  try {
    const ModuleInfo module(file_);
    line(module.isOpen() ? "open module " : "module ", printable(module.name()), module.version().empty() ? "" : "@",
         printable(module.version()));
    for (const ModuleRequires& entry : module.requiredModules()) {
      line("  requires ", entry.isStatic ? "static " : "", entry.isTransitive ? "transitive " : "",
           printable(entry.module));
    }
    for (const auto& entry : module.exports())
      line(listed("  exports ", {entry.package}), listed(" to ", entry.targets));
    for (const auto& entry : module.opens()) line(listed("  opens ", {entry.package}), listed(" to ", entry.targets));
    for (const std::string_view service : module.uses()) line(listed("  uses ", {service}));
    for (const auto& entry : module.provides()) {
      line(listed("  provides ", {entry.service}), listed(" with ", entry.providers));
    }
  } catch (const ClassFormatError& error) {
    report(offset, utf8ToModified(error.message()));
  }
}

}  // namespace classload::vm
