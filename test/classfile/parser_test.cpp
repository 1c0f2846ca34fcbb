#include <classload/errors.hpp>

#include <functional>
#include <string>
#include <vector>

#include "base/input_limits.hpp"
#include "classfile/class_writer.hpp"
#include "classfile/module_info.hpp"
#include "support/catch.hpp"

namespace classload::vm {
namespace {

using namespace acc;
using test::containsText;
using Change = std::function<void(ClassWriter&)>;

constexpr const char* kObject = "java/lang/Object";
constexpr const char* kRefused = "java.lang.ClassFormatError";
constexpr const char* kBadVersion = "java.lang.UnsupportedClassVersionError";
constexpr unsigned kInterfaceFlags = kInterface | kAbstract;

class Parsed {
 public:
  explicit Parsed(Bytes bytes, const ParseOptions& options = {})
      : file_(parseClassFile(std::move(bytes), options, arena_)) {}
  const ClassFile* operator->() const { return &file_; }

 private:
  Arena arena_;
  ClassFile file_;
};

Bytes classWith(const Change& change, int version = 61, unsigned flags = kPublic) {
  ClassWriter out("T", kObject, flags, static_cast<std::uint16_t>(version));
  change(out);
  return out.finish();
}

void nothing(ClassWriter& /*out*/) {}

std::string verdictOn(const Bytes& file, const ParseOptions& options = {}) {
  try {
    const Parsed parsed(file, options);
    return "ok";
  } catch (const JavaException& error) {
    return error.javaType();
  }
}

std::string verdictOn(const Change& change, int version = 61, unsigned flags = kPublic) {
  return verdictOn(classWith(change, version, flags));
}

std::vector<std::uint8_t> items(std::initializer_list<unsigned> values) {
  ByteWriter out;
  for (const unsigned value : values) out.u2(value);
  return out.bytes();
}

std::vector<std::uint8_t> plainFile() {
  const Bytes file = classWith([](ClassWriter& out) { out.addMethod(kStatic, "m", "()V").op(Opcode::Return); });
  return {file.begin(), file.end()};
}

Change withField(unsigned flags, const char* name = "f", const char* descriptor = "I") {
  return [=](ClassWriter& out) { out.addField(flags, name, descriptor); };
}

Change withMethod(unsigned flags, const char* name = "m", const std::string& descriptor = "()V") {
  return [=](ClassWriter& out) {
    CodeWriter& code = out.addMethod(flags, name, descriptor);
    if ((flags & (kAbstract | kNative)) == 0) code.op(Opcode::AconstNull).op(Opcode::Athrow);
  };
}

Change withAttribute(const char* name, const std::vector<std::uint8_t>& body, int times = 1) {
  return [=](ClassWriter& out) {
    for (int count = 0; count < times; ++count) out.addAttribute(name, body);
  };
}

TEST_CASE("annotations may be damaged, but not nested over the limit") {
  const auto nested = [](int depth) {
    std::vector<std::uint8_t> body = items({1, 1, 1, 1});  // one annotation with one value
    for (int level = 1; level <= depth; ++level) body.insert(body.end(), {'[', 0, level < depth});
    return withAttribute("RuntimeVisibleAnnotations", body);
  };
  CHECK(verdictOn(nested(256)) == "ok");
  CHECK_THROWS_WITH(Parsed(classWith(nested(257))), containsText("over the limit of 256"));
  CHECK(verdictOn(withAttribute("RuntimeVisibleAnnotations", std::vector<std::uint8_t>(2000, 1))) == "ok");
}

TEST_CASE("a class's parts are found") {
  const Parsed file(classWith([](ClassWriter& out) {
    out.addInterface("a/I");
    out.addField(kStatic, "f", "J", out.pool().longValue(7));
    out.addMethod(kPublic, "m", "(JI)V").op(Opcode::Return);
    out.addMethodAttribute("Exceptions", items({1, out.pool().className("a/E")}));
    out.addAttribute("SourceFile", items({out.pool().utf8("T.java")}));
    out.addAttribute("Record", items({1, out.pool().utf8("x"), out.pool().utf8("I"), 0}));
  }));
  CHECK(file->name() == "T");
  CHECK(file->pool.className(file->interfaces[0]) == "a/I");
  CHECK(file->pool.bits64(file->fields[0].constantValue) == 7);
  CHECK(file->methods[0].argumentSlots == 4);
  CHECK(file->code(file->methods[0]).bytecode.size() == 1);
  CHECK(file->pool.className(file->declaredExceptions(file->methods[0]).at(0)) == "a/E");
  CHECK(file->sourceFile() == "T.java");
  CHECK(file->recordComponents().value_or(std::vector<RecordComponent>()).at(0).name == "x");
}

TEST_CASE("every cut of a class file is refused as truncated") {
  std::vector<std::uint8_t> file = plainFile();
  while (!file.empty()) {
    file.pop_back();
    CHECK_THROWS_WITH(Parsed(file), containsText("Truncated class file"));
  }
}

TEST_CASE("a format error names the class and the offset") {
  std::vector<std::uint8_t> file = plainFile();
  const std::string end = std::to_string(file.size());
  file.push_back(0);
  CHECK_THROWS_WITH(Parsed(file),
                    containsText("Extra bytes at the end of class file T") && containsText("offset " + end));
}

TEST_CASE("a loader sees the name and the interfaces of a file that is about to be refused") {
  const Bytes file = classWith([](ClassWriter& out) {
    out.addInterface("a/I");
    out.addInterface("[I");
  });
  Arena arena;
  std::vector<std::string_view> seen;
  const auto look = [&](const ClassFile& head) {
    seen.push_back(head.name());
    for (const std::uint16_t index : head.interfaces) seen.push_back(head.pool.className(index));
  };
  CHECK_THROWS_AS(parseClassFile(file, {}, arena, look), ClassFormatError);
  CHECK(seen == std::vector<std::string_view>{"T", "a/I"});
}

TEST_CASE("a class file starts with the magic number") {
  std::vector<std::uint8_t> file = plainFile();
  file[3] = 0;
  CHECK_THROWS_WITH(Parsed(file, {.nameForErrors = "a/B"}),
                    containsText("Incompatible magic value 3405691392 in class file a/B"));
}

TEST_CASE("a class file over the size limit is refused") {
  CHECK_THROWS_WITH(Parsed(std::vector<std::uint8_t>(kMaxClassFileBytes + 1)),
                    containsText("over the limit of 64 MiB for a class file"));
}

TEST_CASE("versions run from 45 to that of the JDK") {
  CHECK(verdictOn(nothing, 44) == kBadVersion);
  CHECK(verdictOn(nothing, 45) == "ok");
  CHECK(verdictOn(classWith(nothing, 62), {.highestMajorVersion = 61}) == kBadVersion);
}

TEST_CASE("from version 56 on, a minor version marks a preview of the JDK in use") {
  const auto fileOf = [](std::uint16_t major, std::uint16_t minor) {
    return ClassWriter("T", kObject, kPublic, major, minor).finish();
  };
  const ParseOptions preview{.highestMajorVersion = 61, .previewEnabled = true};
  CHECK(verdictOn(fileOf(55, 7)) == "ok");
  CHECK(verdictOn(fileOf(56, 7)) == kBadVersion);
  CHECK(verdictOn(fileOf(61, 65535), {.highestMajorVersion = 61}) == kBadVersion);
  CHECK(verdictOn(fileOf(61, 65535), preview) == "ok");
  CHECK(verdictOn(fileOf(60, 65535), preview) == kBadVersion);
}

TEST_CASE("a kind of constant needs the version that brought it") {
  const Change methodType = [](ClassWriter& out) { out.pool().methodType("()V"); };
  CHECK(verdictOn(methodType, 50) == kRefused);
  CHECK(verdictOn(methodType, 51) == "ok");
}

TEST_CASE("overlong characters are allowed up to version 47") {
  const Change overlong = [](ClassWriter& out) { out.pool().utf8("\xC1\x81"); };
  CHECK(verdictOn(overlong, 47) == "ok");
  CHECK(verdictOn(overlong, 48) == kRefused);
}

TEST_CASE("names must be identifiers up to version 48") {
  CHECK(verdictOn(withField(0, "a-b"), 48) == kRefused);
  CHECK(verdictOn(withField(0, "a-b"), 49) == "ok");
}

TEST_CASE("constants that nothing uses are checked too") {
  const auto member = [](Tag tag, const char* name, const char* descriptor) {
    return verdictOn([=](ClassWriter& out) { out.pool().member(tag, "A", name, descriptor); });
  };
  CHECK(verdictOn([](ClassWriter& out) { out.pool().className("a.B"); }) == kRefused);
  CHECK(member(Tag::Fieldref, "f", "()V") == kRefused);
  CHECK(member(Tag::Methodref, "m", "I") == kRefused);
  CHECK(member(Tag::Methodref, "<init>", "()I") == kRefused);
  CHECK(member(Tag::Methodref, "<clinit>", "()V") == kRefused);
  CHECK(member(Tag::InterfaceMethodref, "<clinit>", "()V") == "ok");
}

TEST_CASE("a method handle's kind fits its member") {
  const auto handle = [](ReferenceKind kind, Tag tag, const char* name, int version = 61) {
    return verdictOn([=](ClassWriter& out) { out.pool().methodHandle(kind, out.pool().member(tag, "A", name, "()V")); },
                     version);
  };
  CHECK(handle(ReferenceKind::GetField, Tag::Methodref, "m") == kRefused);
  CHECK(handle(ReferenceKind::InvokeVirtual, Tag::Methodref, "<init>") == kRefused);
  CHECK(handle(ReferenceKind::NewInvokeSpecial, Tag::Methodref, "m") == kRefused);
  CHECK(handle(ReferenceKind::InvokeStatic, Tag::InterfaceMethodref, "m", 51) == kRefused);
  CHECK(handle(ReferenceKind::InvokeStatic, Tag::InterfaceMethodref, "m", 52) == "ok");
}

TEST_CASE("a call site needs its bootstrap method, whose arguments are loadable") {
  const auto site = [](std::uint16_t number, bool isLoadable) {
    return verdictOn([=](ClassWriter& out) {
      ConstantPoolWriter& pool = out.pool();
      const std::uint16_t argument = isLoadable ? pool.string("x") : pool.utf8("x");
      out.addBootstrapMethod(
          pool.methodHandle(ReferenceKind::InvokeStatic, pool.member(Tag::Methodref, "A", "m", "()V")), {&argument, 1});
      pool.dynamic(Tag::InvokeDynamic, number, "m", "()V");
    });
  };
  CHECK(site(0, true) == "ok");
  CHECK(site(1, true) == kRefused);
  CHECK(site(0, false) == kRefused);
}

TEST_CASE("class flags go together") {
  CHECK(verdictOn(nothing, 61, kFinal | kAbstract) == kRefused);
  CHECK(verdictOn(nothing, 61, kAnnotation) == kRefused);
  CHECK(verdictOn(nothing, 49, kInterfaceFlags | kSuper) == kRefused);
  CHECK(verdictOn(nothing, 48, kInterfaceFlags | kSuper) == "ok");
}

TEST_CASE("an interface before version 50 is made abstract") {
  CHECK(Parsed(classWith(nothing, 49, kInterface))->flags.isAbstract());
  CHECK(verdictOn(nothing, 50, kInterface) == kRefused);
}

TEST_CASE("a module is no class, from version 53 on") {
  CHECK(verdictOn(nothing, 53, kModule) == "java.lang.NoClassDefFoundError");
  CHECK(Parsed(classWith(nothing, 52, kModule))->flags.bits == 0);
}

TEST_CASE("a class has a superclass that is no array, and an interface's is Object") {
  CHECK(verdictOn(ClassWriter("T", "").finish()) == kRefused);
  CHECK(verdictOn(ClassWriter("T", "[I").finish()) == kRefused);
  CHECK(verdictOn(ClassWriter("T", "java/lang/Number", kInterfaceFlags).finish()) == kRefused);
}

TEST_CASE("no interface, field or method is listed twice") {
  const Change once =
      GENERATE(withField(0), withMethod(0), Change([](ClassWriter& out) { out.addInterface("java/lang/Runnable"); }));
  CHECK(verdictOn(once) == "ok");
  CHECK(verdictOn([&](ClassWriter& out) {
          once(out);
          once(out);
        }) == kRefused);
}

TEST_CASE("field flags go together") {
  CHECK(verdictOn(withField(kPublic | kPrivate)) == kRefused);
  CHECK(verdictOn(withField(kFinal | kVolatile)) == kRefused);
  CHECK(verdictOn(withField(kPublic | kStatic), 61, kInterfaceFlags) == kRefused);
}

TEST_CASE("method flags go together") {
  CHECK(verdictOn(withMethod(kAbstract | kPrivate)) == kRefused);
  CHECK(verdictOn(withMethod(kAbstract | kStrict), 60) == kRefused);
  CHECK(verdictOn(withMethod(kAbstract | kStrict), 61) == "ok");
  CHECK(verdictOn(withMethod(kStatic, "<init>")) == kRefused);
}

TEST_CASE("an interface has code from version 52 on, but never a constructor") {
  CHECK(verdictOn(withMethod(kPublic), 51, kInterfaceFlags) == kRefused);
  CHECK(verdictOn(withMethod(kPublic), 52, kInterfaceFlags) == "ok");
  CHECK(verdictOn(withMethod(0), 52, kInterfaceFlags) == kRefused);
  CHECK(verdictOn(withMethod(kPublic, "<init>"), 52, kInterfaceFlags) == kRefused);
}

TEST_CASE("a class initializer is static and takes nothing, from version 51 on") {
  CHECK(Parsed(classWith(withMethod(kPublic | kPrivate, "<clinit>"), 50))->methods[0].flags.bits == kStatic);
  CHECK(verdictOn(withMethod(0, "<clinit>"), 51) == kRefused);
  CHECK(verdictOn(withMethod(kStatic, "<clinit>", "(I)V"), 50) == "ok");
  CHECK(verdictOn(withMethod(kStatic, "<clinit>", "(I)V"), 51) == kRefused);
}

TEST_CASE("a method takes at most 255 slots of arguments, with its receiver") {
  const std::string descriptor = "(" + std::string(255, 'I') + ")V";
  CHECK(verdictOn(withMethod(kStatic, "m", descriptor)) == "ok");
  CHECK(verdictOn(withMethod(0, "m", descriptor)) == kRefused);
}

TEST_CASE("a method has code unless it is abstract or native") {
  CHECK(verdictOn([](ClassWriter& out) { out.addMethod(0, "m", "()V"); }) == kRefused);
  CHECK(verdictOn([](ClassWriter& out) { out.addMethod(kNative, "m", "()V").op(Opcode::Return); }) == kRefused);
}

TEST_CASE("the arguments fit into max_locals") {
  CHECK(verdictOn([](ClassWriter& out) { out.addMethod(0, "m", "(J)V").op(Opcode::Return).setMaxLocals(2); }) ==
        kRefused);
}

TEST_CASE("a handler's range is not empty") {
  CHECK(verdictOn([](ClassWriter& out) {
          CodeWriter& code = out.addMethod(0, "m", "()V");
          const Label start = code.newLabel();
          code.bind(start).op(Opcode::Return).handler(start, start, start);
        }) == kRefused);
}

TEST_CASE("a ConstantValue fits its field, unless that is not static") {
  const auto constant = [](unsigned flags, const char* descriptor) {
    return verdictOn([=](ClassWriter& out) { out.addField(flags, "f", descriptor, out.pool().string("x")); });
  };
  CHECK(constant(kStatic, "Ljava/lang/String;") == "ok");
  CHECK(constant(kStatic, "Ljava/lang/Object;") == kRefused);
  CHECK(constant(kStatic, "I") == kRefused);
  CHECK(constant(0, "I") == "ok");
}

struct Variable {
  const char* table;
  unsigned length;
  const char* type;
  unsigned slot;
};

/// In a method of two bytes with one local.
std::string verdictOnVariables(const std::vector<Variable>& variables, int version = 61) {
  return verdictOn(
      [&](ClassWriter& out) {
        ConstantPoolWriter& pool = out.pool();
        CodeWriter& code = out.addMethod(0, "m", "()V").op(Opcode::Nop).op(Opcode::Return);
        for (const auto& [table, length, type, slot] : variables) {
          code.attributes().add(pool.utf8(table), items({1, 0, length, pool.utf8("v"), pool.utf8(type), slot}));
        }
      },
      version);
}

TEST_CASE("a local variable lies inside the code and the locals") {
  CHECK(verdictOnVariables({{"LocalVariableTable", 2, "I", 0}}) == "ok");
  CHECK(verdictOnVariables({{"LocalVariableTable", 3, "I", 0}}) == kRefused);
  CHECK(verdictOnVariables({{"LocalVariableTable", 2, "J", 0}}) == kRefused);
}

TEST_CASE("a local variable is listed once, from version 49 on") {
  const Variable variable{"LocalVariableTable", 2, "I", 0};
  CHECK(verdictOnVariables({variable, variable}, 48) == "ok");
  CHECK(verdictOnVariables({variable, variable}, 49) == kRefused);
}

TEST_CASE("a generic local variable matches a plain one, if there are any") {
  const Variable generic{"LocalVariableTypeTable", 2, "TT;", 0};
  CHECK(verdictOnVariables({generic}) == "ok");
  CHECK(verdictOnVariables({generic, {"LocalVariableTable", 2, "I", 0}}) == "ok");
  CHECK(verdictOnVariables({generic, {"LocalVariableTable", 1, "I", 0}}) == kRefused);
}

TEST_CASE("line numbers may come in any order, and lie inside the code") {
  const auto withLines = [](const std::vector<std::uint8_t>& table) {
    return classWith([&](ClassWriter& out) {
      CodeWriter& code = out.addMethod(0, "m", "()V").op(Opcode::Nop).op(Opcode::Nop).op(Opcode::Return);
      code.attributes().add(out.pool().utf8("LineNumberTable"), table);
    });
  };
  const Parsed file(withLines(items({2, 1, 20, 0, 10})));
  CHECK(file->lineAt(file->methods[0], 0) == 10);
  CHECK(file->lineAt(file->methods[0], 2) == 20);
  CHECK(verdictOn(withLines(items({1, 3, 10}))) == kRefused);
}

TEST_CASE("unknown attributes, and those of a later version, are ignored") {
  CHECK(verdictOn(withAttribute("Mine", {1}, 2)) == "ok");
  CHECK(Parsed(classWith(withAttribute("NestHost", {1}), 54))->nestHost() == 0);
  CHECK(verdictOn(withAttribute("NestHost", {1}), 55) == kRefused);
}

TEST_CASE("a known attribute comes once, with the right length") {
  CHECK(verdictOn(withAttribute("NestMembers", items({0}))) == "ok");
  CHECK(verdictOn(withAttribute("NestMembers", items({0}), 2)) == kRefused);
  CHECK(verdictOn(withAttribute("NestMembers", items({0, 0}))) == kRefused);
  CHECK(verdictOn(withAttribute("Deprecated", {0})) == kRefused);
}

TEST_CASE("the attribute Synthetic sets the flag") {
  CHECK(Parsed(classWith(withAttribute("Synthetic", {})))->flags.has(kSynthetic));
}

TEST_CASE("a class is not both the host and a member of a nest") {
  CHECK(verdictOn([](ClassWriter& out) {
          out.addAttribute("NestHost", items({out.pool().className("A")}));
          out.addAttribute("NestMembers", items({0}));
        }) == kRefused);
}

TEST_CASE("a final class is not sealed") {
  CHECK(verdictOn(withAttribute("PermittedSubclasses", items({0})), 61, kFinal) == kRefused);
}

TEST_CASE("annotations are not checked, and a search ends at their damage") {
  const Parsed file(classWith([](ClassWriter& out) {
    out.addAttribute("RuntimeVisibleAnnotations", items({3, out.pool().utf8("LA;"), 0, out.pool().utf8("LB;"), 9}));
  }));
  CHECK(file->hasAnnotation(file->attributesAt, "LB;"));
  CHECK_FALSE(file->hasAnnotation(file->attributesAt, "LC;"));
}

Change withInnerClasses(const char* inner, const char* outer, unsigned flags) {
  return [=](ClassWriter& out) {
    ConstantPoolWriter& pool = out.pool();
    out.addAttribute("InnerClasses", items({2, pool.className("A"), pool.className("B"), 0, 0, pool.className(inner),
                                            pool.className(outer), 0, flags}));
  };
}

TEST_CASE("an inner class has legal flags, one entry, and another class around it") {
  CHECK(Parsed(classWith(withInnerClasses("B", "C", 0)))->innerClasses().size() == 2);
  CHECK(verdictOn(withInnerClasses("B", "C", kFinal | kAbstract)) == kRefused);
  CHECK(verdictOn(withInnerClasses("A", "B", 0)) == kRefused);
  CHECK(verdictOn(withInnerClasses("C", "C", 0)) == kRefused);
}

TEST_CASE("a circular or contradictory InnerClasses attribute is ignored") {
  CHECK(Parsed(classWith(withInnerClasses("B", "A", 0)))->innerClasses().empty());
  CHECK(Parsed(classWith(withInnerClasses("A", "C", 0)))->innerClasses().empty());
}

TEST_CASE("names are not checked where format checks are skipped") {
  CHECK(verdictOn(classWith(withField(0, "a.b")), {.checks = FormatChecks::Structure}) == "ok");
}

TEST_CASE("a module descriptor is decoded") {
  ClassWriter out("module-info", "", kModule, 53);
  ConstantPoolWriter& pool = out.pool();
  // The writer has no Module and Package constants: a String and a MethodType have their shapes, and get their tags.
  const unsigned self = pool.string("a.app");
  const unsigned base = pool.string("a.base");
  const unsigned package = pool.methodType("a/api");
  const unsigned service = pool.className("a/Service");
  out.addAttribute("Module", items({self, 0x20, pool.utf8("1.2"), 1, base, 0x20, 0, 1, package, 0, 1, base, 0, 1,
                                    service, 1, service, 1, pool.className("a/Provider")}));
  out.addAttribute("ModulePackages", items({1, package}));
  out.addAttribute("ModuleResolution", items({1}));
  const Bytes written = out.finish();
  std::vector<std::uint8_t> file(written.begin(), written.end());
  for (const unsigned index : {self, base, package}) {
    file[pool.view().offsetOf(index) + 10] = static_cast<std::uint8_t>(index == package ? Tag::Package : Tag::Module);
  }

  const ModuleInfo module(file);
  CHECK(module.name() == "a.app");
  CHECK(module.version() == "1.2");
  CHECK(module.isOpen());
  CHECK_FALSE(module.isResolvedByDefault());
  CHECK(module.requiredModules().at(0).isTransitive);
  CHECK(module.exports().at(0).targets.at(0) == "a.base");
  CHECK(module.opens().empty());
  CHECK(module.uses().at(0) == "a/Service");
  CHECK(module.provides().at(0).providers.at(0) == "a/Provider");
  CHECK(module.packages().at(0) == "a/api");
  CHECK_THROWS_AS(ModuleInfo(written), ClassFormatError);
}

}  // namespace
}  // namespace classload::vm
