#pragma once

#include <classload/bytes.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/function_ref.hpp"
#include "base/input_limits.hpp"
#include "classfile/access_flags.hpp"
#include "classfile/symbol.hpp"

namespace classload::vm {

using ByteSpan = std::span<const std::uint8_t>;

inline std::uint16_t readU2(const std::uint8_t* at) { return static_cast<std::uint16_t>(at[0] << 8 | at[1]); }
inline std::uint32_t readU4(const std::uint8_t* at) { return std::uint32_t{readU2(at)} << 16 | readU2(at + 2); }

/// JVMS table 4.4-B. Invalid is index 0 and the slot after a long or a double.
enum class Tag : std::uint8_t {
  Invalid = 0,
  Utf8 = 1,
  Integer = 3,
  Float = 4,
  Long = 5,
  Double = 6,
  Class = 7,
  String = 8,
  Fieldref = 9,
  Methodref = 10,
  InterfaceMethodref = 11,
  NameAndType = 12,
  MethodHandle = 15,
  MethodType = 16,
  Dynamic = 17,
  InvokeDynamic = 18,
  Module = 19,
  Package = 20,
};

/// JVMS table 5.4.3.5-A.
enum class ReferenceKind : std::uint8_t {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface,
};

struct NameAndType {
  std::string_view name;
  std::string_view descriptor;
};

struct MemberRef {
  std::uint16_t classIndex;
  std::string_view name;
  std::string_view descriptor;
};

struct MethodHandleRef {
  ReferenceKind kind;
  std::uint16_t memberIndex;
};

struct DynamicRef {
  std::uint16_t bootstrapIndex;
  std::string_view name;
  std::string_view descriptor;
};

/// A constant's tag, and where that is in the file.
class PoolEntry {
 public:
  PoolEntry() = default;
  PoolEntry(Tag tag, std::uint32_t offset) : bits_(offset << kTagBits | static_cast<std::uint32_t>(tag)) {}

  Tag tag() const { return static_cast<Tag>(bits_ & ((1U << kTagBits) - 1)); }
  std::uint32_t offset() const { return bits_ >> kTagBits; }

 private:
  static constexpr unsigned kTagBits = 5;
  static_assert(kMaxClassFileBytes <= UINT32_MAX >> kTagBits);
  std::uint32_t bits_ = 0;
};

/// Reads constants straight from the class file. Text is modified UTF-8, and names are internal ("a/b/C").
/// Only tag() checks its index: the others need an entry of the right tag.
class ConstantPool {
 public:
  ConstantPool() = default;
  ConstantPool(const std::uint8_t* file, std::span<const PoolEntry> entries) : file_(file), entries_(entries) {}

  std::span<const PoolEntry> entries() const { return entries_; }
  std::size_t size() const { return entries_.size(); }
  Tag tag(std::size_t index) const { return index < size() ? entries_[index].tag() : Tag::Invalid; }

  std::string_view utf8(std::size_t index) const {
    return {reinterpret_cast<const char*>(body(index) + 2), first(index)};
  }
  Symbol symbol(std::size_t index) const { return Symbol(body(index)); }
  std::string_view className(std::size_t index) const { return utf8(first(index)); }
  std::string_view string(std::size_t index) const { return utf8(first(index)); }
  std::string_view methodType(std::size_t index) const { return utf8(first(index)); }
  /// The bits of an Integer or a Float.
  std::uint32_t bits32(std::size_t index) const { return readU4(body(index)); }
  /// The bits of a Long or a Double.
  std::uint64_t bits64(std::size_t index) const { return std::uint64_t{bits32(index)} << 32 | readU4(body(index) + 4); }
  NameAndType nameAndType(std::size_t index) const { return {utf8(first(index)), utf8(second(index))}; }
  /// A Fieldref, a Methodref or an InterfaceMethodref.
  MemberRef member(std::size_t index) const {
    const NameAndType named = nameAndType(second(index));
    return {first(index), named.name, named.descriptor};
  }
  MethodHandleRef methodHandle(std::size_t index) const {
    return {static_cast<ReferenceKind>(body(index)[0]), readU2(body(index) + 1)};
  }
  /// A Dynamic or an InvokeDynamic.
  DynamicRef dynamic(std::size_t index) const {
    const NameAndType named = nameAndType(second(index));
    return {first(index), named.name, named.descriptor};
  }

  /// Where an entry's tag is in the file.
  std::uint32_t offsetOf(std::size_t index) const { return entries_[index].offset(); }
  /// The first and the second two-byte item of an entry.
  std::uint16_t first(std::size_t index) const { return readU2(body(index)); }
  std::uint16_t second(std::size_t index) const { return readU2(body(index) + 2); }

 private:
  const std::uint8_t* body(std::size_t index) const { return file_ + offsetOf(index) + 1; }

  const std::uint8_t* file_ = nullptr;
  std::span<const PoolEntry> entries_;
};

struct FieldInfo {
  Symbol name;
  Symbol descriptor;
  std::uint32_t attributesAt = 0;  // the offset of attributes_count
  AccessFlags flags;
  std::uint16_t constantValue = 0;  // a pool index; 0 if there is none, or the field is not static
};

struct MethodInfo {
  Symbol name;
  Symbol descriptor;
  std::uint32_t attributesAt = 0;  // the offset of attributes_count
  std::uint32_t codeAt = 0;        // the offset of max_stack; 0 if there is no code
  AccessFlags flags;
  std::uint16_t argumentSlots = 0;  // with the receiver; a long or a double takes two
  std::uint32_t fingerprint = 0;    // fingerprintOf() its name and descriptor
};

/// A summary that tells most methods of a class apart, so that a search reads the text of few.
constexpr std::uint32_t fingerprintOf(std::string_view name, std::string_view descriptor) {
  if (name.empty()) return 0;
  const auto letter = [&](std::size_t at) { return std::size_t{static_cast<std::uint8_t>(name[at])}; };
  const std::size_t ofName = name.size() + (letter(name.size() / 2) << 4U) + (letter(name.size() - 1) << 9U);
  return static_cast<std::uint32_t>(ofName << 16U | (descriptor.size() & UINT16_MAX));
}

/// The pool indexes of the name and the descriptor of a field or a method in `file`.
template <class Member>
std::array<std::uint16_t, 2> symbolIndexesOf(const Member& member, const std::uint8_t* file) {
  return {readU2(file + member.attributesAt - 4), readU2(file + member.attributesAt - 2)};
}

struct ExceptionHandler {
  std::uint16_t start;
  std::uint16_t end;
  std::uint16_t handler;
  std::uint16_t catchType;  // a pool index; 0 catches everything
};

/// A view of a Code attribute (JVMS 4.7.3).
struct Code {
  std::uint16_t maxStack = 0;
  std::uint16_t maxLocals = 0;
  ByteSpan bytecode;
  ByteSpan handlerTable;
  std::uint32_t attributesAt = 0;

  std::size_t handlerCount() const { return handlerTable.size() / 8; }
  ExceptionHandler handler(std::size_t index) const {
    const std::uint8_t* at = handlerTable.data() + index * 8;
    return {readU2(at), readU2(at + 2), readU2(at + 4), readU2(at + 6)};
  }
};

struct BootstrapMethod {
  std::uint16_t methodHandle;
  std::vector<std::uint16_t> arguments;
};

struct InnerClass {
  std::uint16_t inner;
  std::uint16_t outer;  // 0 for a local or an anonymous class
  std::uint16_t name;   // 0 for an anonymous class
  AccessFlags flags;
};

struct RecordComponent {
  std::string_view name;
  std::string_view descriptor;
  std::uint32_t attributesAt;
};

/// What is known of a class file without its bytes.
struct ClassOutline {
  std::uint16_t minorVersion = 0;
  std::uint16_t majorVersion = 0;
  AccessFlags flags;
  std::uint16_t thisClass = 0;
  std::uint16_t superClass = 0;  // 0 for java/lang/Object
  bool isSealed = false;
  std::uint32_t attributesAt = 0;
  std::span<const std::uint16_t> interfaces;
  std::span<const FieldInfo> fields;
  std::span<const MethodInfo> methods;
  std::span<const std::uint32_t> bootstrapMethodsAt;
};

/// A class file that has passed the format checks (JVMS 4.8). Immutable. What loading does not need stays in the
/// bytes and is decoded when asked for. The tables live in the arena that was given to parseClassFile(), and their
/// symbols point into the bytes.
struct ClassFile : ClassOutline {
  Bytes bytes;
  ConstantPool pool;

  std::string_view name() const { return pool.className(thisClass); }

  /// The body of the attribute called `name` in the table at `tableAt`: the `attributesAt` of the class, a member, a
  /// Code or a record component. An attribute that this class's version does not know yet is not found.
  std::optional<ByteSpan> attribute(std::uint32_t tableAt, std::string_view name) const;

  /// `method` must have code.
  Code code(const MethodInfo& method) const;
  /// The source line of the instruction at `offset`, or -1.
  int lineAt(const MethodInfo& method, std::size_t offset) const;
  /// The classes of a method's Exceptions attribute, as pool indexes.
  std::vector<std::uint16_t> declaredExceptions(const MethodInfo& method) const;
  /// The Signature attribute in a table; empty if there is none.
  std::string_view signature(std::uint32_t tableAt) const;
  /// Whether a table's RuntimeVisibleAnnotations has one of the type `descriptor`.
  bool hasAnnotation(std::uint32_t tableAt, std::string_view descriptor) const;

  /// Empty if the class does not say.
  std::string_view sourceFile() const;
  BootstrapMethod bootstrapMethod(std::size_t index) const;
  /// Empty if the attribute is circular or lists a class twice: HotSpot ignores it then.
  std::vector<InnerClass> innerClasses() const;
  /// A pool index, or 0.
  std::uint16_t nestHost() const;
  std::vector<std::uint16_t> nestMembers() const;
  /// nullopt unless the class is sealed.
  std::optional<std::vector<std::uint16_t>> permittedSubclasses() const;
  /// nullopt unless the class has a Record attribute.
  std::optional<std::vector<RecordComponent>> recordComponents() const;
};

/// How much of JVMS 4.8 the parser checks.
enum class FormatChecks : std::uint8_t {
  All,
  /// That lengths fit and indexes lead to the right kind of constant. HotSpot checks no more in the JDK's classes.
  Structure,
  /// Only for the classes in the JDK's image, whose code is not verified either. Most of their methods never run, so
  /// the parser only finds where each one is.
  None,
};

struct ParseOptions {
  /// The internal name that errors use; if it is empty, they use the class's own once that is known.
  std::string_view nameForErrors{};
  /// The class file version of the JDK in use.
  std::uint16_t highestMajorVersion = 69;
  bool previewEnabled = false;
  FormatChecks checks = FormatChecks::All;
};

/// Throws ClassFormatError or UnsupportedClassVersionError, and NoClassDefFoundError for a module-info.
/// Whether the class has the name that was asked for is the caller's to check.
ClassFile parseClassFile(Bytes bytes, const ParseOptions& options, Arena& arena);

/// HotSpot checks the class's name and loads its interfaces during parsing, so those errors precede later format
/// errors. This overload lets a loader report errors in the same order. Before it rejects a file, it calls
/// `beforeRefusal` with what it has parsed: the pool, the name and the interfaces before the fault, but no superclass.
ClassFile parseClassFile(Bytes bytes, const ParseOptions& options, Arena& arena,
                         FunctionRef<void(const ClassFile&)> beforeRefusal);

}  // namespace classload::vm
