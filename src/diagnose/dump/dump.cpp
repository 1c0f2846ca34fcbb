#include <classload/dump.hpp>
#include <classload/errors.hpp>

#include <algorithm>

#include "base/input_limits.hpp"
#include "base/scope_exit.hpp"
#include "classfile/constant_pool.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/flag_rules.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/parser.hpp"
#include "classfile/versions.hpp"
#include "diagnose/dump/dump_printer.hpp"

namespace classload {

ClassDump dumpClass(const Bytes& classFile) { return vm::DumpPrinter(classFile).print(); }

namespace vm {
namespace {

constexpr std::size_t kVersionAt = 4;

// Bit n stands for the nth kind of DumpPrinter::FlagsOf.
constexpr unsigned kClasses = 0b0011;
constexpr unsigned kFields = 0b0100;
constexpr unsigned kMethods = 0b1000;
constexpr unsigned kMembers = 0b1110;
constexpr unsigned kAll = 0b1111;

struct FlagName {
  std::uint16_t bit;
  unsigned places;
  std::string_view name;
  std::string_view keyword{};
};

constexpr FlagName kFlagNames[] = {
    {acc::kPublic, kAll, "PUBLIC", "public"},
    {acc::kPrivate, kMembers, "PRIVATE", "private"},
    {acc::kProtected, kMembers, "PROTECTED", "protected"},
    {acc::kStatic, kMembers, "STATIC", "static"},
    {acc::kFinal, kAll, "FINAL", "final"},
    {acc::kSuper, kClasses, "SUPER"},
    {acc::kSynchronized, kMethods, "SYNCHRONIZED", "synchronized"},
    {acc::kVolatile, kFields, "VOLATILE", "volatile"},
    {acc::kBridge, kMethods, "BRIDGE"},
    {acc::kTransient, kFields, "TRANSIENT", "transient"},
    {acc::kVarargs, kMethods, "VARARGS"},
    {acc::kNative, kMethods, "NATIVE", "native"},
    {acc::kInterface, kClasses, "INTERFACE"},
    {acc::kAbstract, kClasses | kMethods, "ABSTRACT", "abstract"},
    {acc::kStrict, kMethods, "STRICT", "strictfp"},
    {acc::kSynthetic, kAll, "SYNTHETIC"},
    {acc::kAnnotation, kClasses, "ANNOTATION"},
    {acc::kEnum, kClasses | kFields, "ENUM"},
    {acc::kModule, kClasses, "MODULE"},
};

bool isSet(const FlagName& flag, unsigned kind, std::uint16_t bits) {
  return (bits & flag.bit) != 0 && (flag.places >> kind & 1U) != 0;
}

std::string shownType(std::string_view descriptor) { return printable(utf8ToModified(sourceName(descriptor))); }

}  // namespace

ClassDump DumpPrinter::print() {
  tolerate([this] {
    if (file_.size() > kMaxClassFileBytes) faultAt(0, "Over the limit of ", kMaxClassFileBytes >> 20, " MiB");
    Cursor in(file_.span());
    printClass(in);
  });
  return std::move(dump_);
}

void DumpPrinter::printClass(Cursor& in) {
  readMagic(in);
  const std::uint16_t minorVersion = in.u2();
  majorVersion_ = in.u2();
  line("Class file of ", file_.size(), " bytes, version ", majorVersion_, '.', minorVersion);

  entries_.resize(in.u2());
  pool_ = ConstantPool(file_.data(), entries_);
  try {
    locateConstants(in, entries_);
    printHeader(in);
  } catch (const FormatFault&) {
    printConstants();
    throw;
  }
  printConstants();

  const AccessFlags flags = normalizeClassFlags(in.u2(), majorVersion_);
  in.take(4);
  in.take(std::size_t{in.u2()} * 2);
  printTable(in, "Fields", [&](unsigned /*number*/) { printMember(in, FlagsOf::Field); });
  printTable(in, "Methods", [&](unsigned /*number*/) { printMember(in, FlagsOf::Method); });
  printAttributes(in);
  if (!dump_.damageAt && !flags.has(acc::kModule)) runFormatChecks();
}

void DumpPrinter::printHeader(Cursor in) {
  const AccessFlags flags{in.u2()};
  const std::uint16_t implied = flags.isInterface() ? acc::kAbstract : 0;
  const std::string_view keyword = flags.isInterface() ? "interface " : "class ";
  line(modifiers(FlagsOf::Class, flags.bits & ~implied), keyword, dotted(className(in.u2())));
  indent([&] {
    line("flags: ", flagNames(FlagsOf::Class, flags.bits));
    if (const std::uint16_t superclass = in.u2(); superclass != 0) line("extends ", dotted(className(superclass)));
    for (unsigned count = in.u2(); count > 0; --count) line("implements ", dotted(className(in.u2())));
  });
}

void DumpPrinter::printMember(Cursor& in, FlagsOf kind) {
  const std::uint16_t flags = in.u2();
  const std::uint16_t name = in.u2();
  const std::uint16_t descriptor = in.u2();
  line(modifiers(kind, flags), declaration(kind, name, descriptor), ';');
  indent([&] {
    line("descriptor: ", text(descriptor));
    line("flags: ", flagNames(kind, flags));
    printAttributes(in);
  });
}

std::string DumpPrinter::declaration(FlagsOf kind, std::uint16_t name, std::uint16_t descriptor) const {
  const std::string_view type = pool_.tag(descriptor) == Tag::Utf8 ? pool_.utf8(descriptor) : "";
  if (kind == FlagsOf::Field)
    return isValidFieldDescriptor(type) ? concat(shownType(type), ' ', text(name)) : text(name);
  if (!isValidMethodDescriptor(type)) return text(name);
  std::string parameters;
  for (const std::string_view parameter : parameterTypes(type)) {
    parameters += concat(parameters.empty() ? "" : ", ", shownType(parameter));
  }
  return concat(shownType(returnType(type)), ' ', text(name), '(', parameters, ')');
}

void DumpPrinter::runFormatChecks() {
  Arena arena;
  ClassFile parsed;
  parsed.bytes = file_;
  // No JDK is in use, so no version is too new.
  const ParseOptions options{.highestMajorVersion = std::max(majorVersion_, version::kJava12), .previewEnabled = true};
  try {
    Parser(parsed, options, arena).parse();
  } catch (const UnsupportedClassVersionError& error) {
    report(kVersionAt, utf8ToModified(error.message()));
  } catch (const NoClassDefFoundError&) {
    report(parsed.attributesAt, "An entry of InnerClasses has the flag ACC_MODULE");
  }
}

void DumpPrinter::tolerate(FunctionRef<void()> printPart) {
  try {
    printPart();
  } catch (const FormatFault& fault) {
    report(fault.offset, fault.text);
  }
}

void DumpPrinter::report(std::size_t offset, std::string_view text) {
  if (!dump_.damageAt) dump_.damageAt = offset;
  dump_.text += concat("error at offset ", offset, ": ", printable(text), '\n');
}

void DumpPrinter::indent(FunctionRef<void()> printBody) {
  ++depth_;
  const ScopeExit back([this] { --depth_; });
  printBody();
}

void DumpPrinter::printTable(Cursor& in, std::string_view title, FunctionRef<void(unsigned)> printEntry) {
  const unsigned count = in.u2();
  if (count == 0) return;
  line(title, ':');
  indent([&] {
    for (unsigned number = 0; number < count; ++number) printEntry(number);
  });
}

std::string DumpPrinter::flagNames(FlagsOf kind, std::uint16_t bits) {
  std::string names = concat('(', hexOf({bits}), ')');
  for (const FlagName& flag : kFlagNames) {
    if (isSet(flag, static_cast<unsigned>(kind), bits))
      names += concat(names.back() == ')' ? "" : ",", " ACC_", flag.name);
  }
  return names;
}

std::string DumpPrinter::modifiers(FlagsOf kind, std::uint16_t bits) {
  std::string keywords;
  for (const FlagName& flag : kFlagNames) {
    if (isSet(flag, static_cast<unsigned>(kind), bits) && !flag.keyword.empty()) keywords += concat(flag.keyword, ' ');
  }
  return keywords;
}

std::string DumpPrinter::padded(const std::string& text, std::size_t width) {
  return text + std::string(width - std::min(width, text.size()), ' ');
}

std::string DumpPrinter::rightAligned(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

}  // namespace vm
}  // namespace classload
