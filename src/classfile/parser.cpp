#include "classfile/parser.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/input_limits.hpp"
#include "classfile/flag_rules.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

constexpr std::uint16_t kPreviewMinorVersion = 0xFFFF;
constexpr std::string_view kObject = "java/lang/Object";

/// JVMS 4.1. Empty if the version is accepted. Programs show these messages, so they are HotSpot's.
std::string versionComplaint(const ClassFile& file, const ParseOptions& options, std::string_view name) {
  const std::uint16_t major = file.majorVersion;
  const std::uint16_t highest = options.highestMajorVersion;
  const auto stated = [&] { return concat("(class file version ", major, '.', file.minorVersion, ')'); };
  if (major < version::kJava1) return concat(name, ' ', stated(), " was compiled with an invalid major version");
  if (major > highest || (major == highest && highest < version::kJava12 && file.minorVersion != 0)) {
    return concat(name, " has been compiled by a more recent version of the Java Runtime ", stated(),
                  ", this version of the Java Runtime only recognizes class file versions up to ", highest, ".0");
  }
  if (major < version::kJava12 || file.minorVersion == 0) return {};
  if (file.minorVersion != kPreviewMinorVersion) {
    return concat(name, ' ', stated(), " was compiled with an invalid non-zero minor version");
  }
  if (major != highest) {
    return concat(name, ' ', stated(), " was compiled with preview features that are unsupported. This version of ",
                  "the Java Runtime only recognizes preview features for class file version ", highest, ".65535");
  }
  // The JDK marks those of its own classes that take part in a preview.
  if (options.previewEnabled || options.checks != FormatChecks::All) return {};
  return concat("Preview features are not enabled for ", name, ' ', stated(), ". Try running with '--enable-preview'");
}

}  // namespace

ClassFile parseClassFile(Bytes bytes, const ParseOptions& options, Arena& arena) {
  return parseClassFile(std::move(bytes), options, arena, [](const ClassFile& /*head*/) {});
}

ClassFile parseClassFile(Bytes bytes, const ParseOptions& options, Arena& arena,
                         FunctionRef<void(const ClassFile&)> beforeRefusal) {
  ClassFile file;
  file.bytes = std::move(bytes);
  Parser parser(file, options, arena);
  try {
    parser.parse();
  } catch (const FormatFault& fault) {
    if (file.thisClass != 0) {
      file.superClass = 0;
      beforeRefusal(file);
    }
    throwFormatError(fault, parser.nameForErrors());
  }
  return file;
}

std::string_view Parser::nameForErrors() const {
  if (!options_.nameForErrors.empty()) return options_.nameForErrors;
  return file_.thisClass != 0 ? file_.name() : "<Unknown>";
}

void Parser::parse() {
  if (file_.bytes.size() > kMaxClassFileBytes) {
    throw ClassFormatError(concat(binaryName(nameForErrors()), " is over the limit of ", kMaxClassFileBytes >> 20,
                                  " MiB for a class file"));
  }
  Cursor in(file_.bytes.span());
  parseVersion(in);

  const std::uint16_t constants = in.u2();
  if (constants == 0) faultAt(in.offset() - 2, "Illegal constant pool size 0");
  const std::span<PoolEntry> entries = arena_.makeArray<PoolEntry>(constants);
  locateConstants(in, entries);
  file_.pool = ConstantPool(file_.bytes.data(), entries);
  notes_.resize(constants);

  // The flags come first: a module-info is to be refused as a module, not for its constants.
  file_.flags = normalizeClassFlags(in.u2(), file_.majorVersion);
  checkClassFlags(file_.flags, in.offset() - 2);
  if (!checksNothing()) checkConstants();
  parseThisAndSuper(in);
  parseInterfaces(in);
  parseFields(in);
  parseMethods(in);
  parseClassAttributes(in);
  if (in.left() != 0) faultAt(in.offset(), kExtraBytes);
}

void Parser::parseVersion(Cursor& in) {
  readMagic(in);
  file_.minorVersion = in.u2();
  file_.majorVersion = in.u2();
  const std::string complaint = versionComplaint(file_, options_, nameForErrors());
  if (!complaint.empty()) throw UnsupportedClassVersionError(modifiedToUtf8(complaint));
  if (file_.majorVersion < version::kJava5 && checksAll()) nameRules_ = NameRules::JavaIdentifiers;
}

void Parser::checkClassFlags(AccessFlags flags, std::size_t offset) const {
  if (flags.has(acc::kModule)) {
    throw NoClassDefFoundError(modifiedToUtf8(nameForErrors()) +
                               " is not a class because access_flag ACC_MODULE is set");
  }
  if (!areLegalClassFlags(flags, file_.majorVersion)) faultAt(offset, "Illegal class modifiers ", hexOf(flags));
}

std::uint16_t Parser::readNonArrayClass(Cursor& in, std::string_view role) const {
  const std::uint16_t index = readIndex(in, pool_, Tag::Class, role);
  if (pool_.className(index).starts_with('[')) faultAt(in.offset() - 2, "An array type is given as ", role);
  return index;
}

void Parser::parseThisAndSuper(Cursor& in) {
  file_.thisClass = readNonArrayClass(in, "this class");
  if (file_.name() == kObject && Cursor(in).u2() == 0) {
    in.u2();
    return;
  }
  file_.superClass = readNonArrayClass(in, "the superclass");
}

void Parser::parseInterfaces(Cursor& in) {
  const std::size_t offset = in.offset();
  const std::size_t count = in.u2();
  const std::span<std::uint16_t> interfaces = arena_.makeArray<std::uint16_t>(std::min(count, in.left() / 2));
  for (std::size_t number = 0; number < count; ++number) {
    const std::uint16_t index = readNonArrayClass(in, "an interface");
    interfaces[number] = index;
    file_.interfaces = interfaces.first(number + 1);
  }
  if (file_.flags.isInterface() && file_.superClass != 0 && pool_.className(file_.superClass) != kObject) {
    faultAt(offset - 2, "The superclass of an interface is not java.lang.Object");
  }
  if (count > 0 && file_.superClass == 0) faultAt(offset, "java.lang.Object implements an interface");
  if (count < 2 || !checksAll()) return;

  std::pmr::vector<std::string_view> names(scratch_.memory());
  names.reserve(count);
  for (const std::uint16_t index : interfaces) names.push_back(pool_.className(index));
  std::sort(names.begin(), names.end());
  const auto twin = std::adjacent_find(names.begin(), names.end());
  if (twin != names.end()) faultAt(offset, "Duplicate interface name \"", *twin, '"');
}

/// HotSpot leaves the inside of annotations and generic signatures to reflection.
void Parser::parseCommonAttribute(Attribute attribute, Cursor& body, AccessFlags& flags) const {
  switch (attribute) {
    case Attribute::Signature: readIndex(body, pool_, Tag::Utf8, "a generic signature"); break;
    case Attribute::Synthetic: flags.bits |= acc::kSynthetic; break;
    case Attribute::Deprecated: break;
    default: return;
  }
  body.expectEnd();
}

void Parser::parseClassList(Cursor& body, std::string_view role) const {
  for (unsigned count = body.u2(); count > 0; --count) readIndex(body, pool_, Tag::Class, role);
  body.expectEnd();
}

}  // namespace classload::vm
