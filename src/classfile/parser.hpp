#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "base/input_limits.hpp"
#include "base/scratch.hpp"
#include "classfile/annotations.hpp"
#include "classfile/attributes.hpp"
#include "classfile/class_file.hpp"
#include "classfile/constant_pool.hpp"
#include "classfile/cursor.hpp"
#include "classfile/names.hpp"

namespace classload::vm {

/// Fills in a ClassFile, making the format checks of JVMS 4.8 as HotSpot does. Throws FormatFault.
/// parser.cpp has the outline, and each parser_*.cpp one part of the file.
class Parser {
 public:
  Parser(ClassFile& file, const ParseOptions& options, Arena& arena)
      : file_(file), pool_(file.pool), options_(options), arena_(arena) {}

  void parse();
  /// The best name that is known so far.
  std::string_view nameForErrors() const;

 private:
  /// A use for which a Utf8 constant has been validated.
  enum class Role : std::uint8_t {
    FieldName = 1,
    MethodName = 2,
    FieldDescriptor = 4,
    MethodDescriptor = 8,
    AttributeName = 16,
    InnerClass = 32,
    Hashed = 64,
  };

  /// What is known of a constant, so that nothing is worked out twice.
  struct Notes {
    std::uint32_t hash = 0;  // of a Utf8
    std::uint16_t nextOfTag = 0;
    std::uint16_t parameterSlots = 0;  // of a method descriptor; at most 65535
    std::uint8_t contents = 0;         // of a Utf8, from scanText(); 0 if format checks are skipped
    std::uint8_t roles = 0;
    Attribute attribute = Attribute::Unknown;

    /// True the first time for each role.
    bool isNewIn(Role role) {
      const auto bit = static_cast<std::uint8_t>(role);
      return (std::exchange(roles, roles | bit) & bit) == 0;
    }
  };

  static constexpr std::size_t kScratchBytes = 16 << 10;
  static constexpr AttributeSet kRepeatable{Attribute::Synthetic, Attribute::Deprecated, Attribute::LineNumberTable,
                                            Attribute::LocalVariableTable, Attribute::LocalVariableTypeTable};
  static constexpr AttributeSet kOnComponents{Attribute::Signature, Attribute::VisibleAnnotations,
                                              Attribute::InvisibleAnnotations, Attribute::VisibleTypeAnnotations,
                                              Attribute::InvisibleTypeAnnotations};
  static constexpr AttributeSet kOnDeclarations =
      kOnComponents | AttributeSet{Attribute::Synthetic, Attribute::Deprecated};

  bool checksAll() const { return options_.checks == FormatChecks::All; }
  bool checksNothing() const { return options_.checks == FormatChecks::None; }

  // parser.cpp
  void parseVersion(Cursor& in);
  void checkClassFlags(AccessFlags flags, std::size_t offset) const;
  void parseThisAndSuper(Cursor& in);
  void parseInterfaces(Cursor& in);
  std::uint16_t readNonArrayClass(Cursor& in, std::string_view role) const;
  void parseCommonAttribute(Attribute attribute, Cursor& body, AccessFlags& flags) const;
  void parseClassList(Cursor& body, std::string_view role) const;

  // parser_constants.cpp
  void checkConstants();
  void chainConstantsByTag();
  template <class Check>
  void forEachConstant(std::initializer_list<Tag> tags, Check check);
  void checkReferences();
  void requireTag(std::size_t index, std::uint16_t target, Tag wanted) const;
  void checkTexts();
  ScannedText scanned(std::uint16_t index) const { return {pool_.utf8(index), notes_[index].contents}; }
  void checkMethodHandleTarget(std::size_t index) const;
  void checkNameAndType(std::size_t index);
  void checkUseOfNameAndType(std::size_t index) const;
  void checkMethodHandleName(std::size_t index) const;
  void requireVersion(std::size_t index, std::uint16_t since) const;
  /// Whether the result of scanText() alone proves a name valid, as it does for nearly all names. When format checks
  /// are skipped, nothing is scanned and all names pass.
  bool isPlainlyValid(std::uint16_t index, unsigned forbidden) const {
    return (notes_[index].contents & forbidden) == 0 && nameRules_ == NameRules::Modern;
  }
  void checkFieldName(std::uint16_t index);
  void checkMethodName(std::uint16_t index);
  void checkFieldDescriptor(std::uint16_t index);
  /// Returns the slots that the parameters take.
  unsigned checkMethodDescriptorOf(std::string_view name, std::uint16_t index);

  // parser_members.cpp
  std::uint32_t hashOfText(std::uint16_t index);
  template <class Member>
  void refuseDuplicates(std::span<Member> members, std::string_view kind);
  void parseFields(Cursor& in);
  void parseField(Cursor& in, FieldInfo& field);
  std::uint16_t parseConstantValue(Cursor& body, std::string_view descriptor) const;
  void parseMethods(Cursor& in);
  void parseMethod(Cursor& in, MethodInfo& method);
  /// parseMethod() for FormatChecks::None.
  void locateMethod(Cursor& in, MethodInfo& method);
  AccessFlags checkMethodFlags(std::uint16_t bits, std::string_view name, std::size_t offset) const;
  void parseMethodAttributes(Cursor& in, MethodInfo& method);

  // parser_code.cpp
  void parseCode(Cursor& body, MethodInfo& method);
  void parseHandlers(Cursor& body, std::uint32_t codeLength) const;
  void parseLocalVariables(Cursor body, Attribute attribute, std::uint32_t codeLength, std::uint16_t maxLocals);
  void matchLocalVariables(std::size_t offset);

  // parser_class_attributes.cpp
  void parseClassAttributes(Cursor& in);
  void parseClassAttribute(Attribute attribute, Cursor& body);
  void parseInnerClasses(Cursor& body);
  void parseBootstrapMethods(Cursor& body);
  void parseRecord(Cursor& body);

  /// The attribute that a Utf8 names, if this version of class file has it.
  Attribute attributeAt(std::uint16_t nameIndex) {
    Notes& notes = notes_[nameIndex];
    if (notes.isNewIn(Role::AttributeName)) {
      const Attribute named = attributeNamed(pool_.utf8(nameIndex));
      if (existsInVersion(named, file_.majorVersion)) notes.attribute = named;
    }
    return notes.attribute;
  }

  /// Calls `parseBody(attribute, cursor)` for each attribute of the table at `in` that is `heeded` there, and
  /// returns those that it met.
  template <class ParseBody>
  AttributeSet parseAttributes(Cursor& in, AttributeSet heeded, ParseBody parseBody) {
    AttributeSet met;
    for (unsigned count = in.u2(); count > 0; --count) {
      const std::uint16_t nameIndex = readIndex(in, pool_, Tag::Utf8, "an attribute's name");
      const std::string_view name = pool_.utf8(nameIndex);
      Cursor body = in.attributeBody(name);
      const Attribute attribute = attributeAt(nameIndex);
      if (!heeded.has(attribute)) continue;
      if (met.has(attribute) && !kRepeatable.has(attribute)) faultAt(body.offset(), "Multiple ", name, " attributes");
      met.add(attribute);
      // Each level takes three bytes or more.
      if (body.left() >= 3 * kMaxAnnotationDepth) checkAnnotationDepth(attribute, body);
      parseBody(attribute, body);
    }
    return met;
  }

  ClassFile& file_;
  const ConstantPool& pool_;
  const ParseOptions& options_;
  Arena& arena_;
  NameRules nameRules_ = NameRules::Modern;
  Scratch<kScratchBytes> scratch_;
  std::pmr::vector<Notes> notes_{scratch_.memory()};  // by pool index
  std::array<std::uint16_t, static_cast<std::size_t>(Tag::Package) + 1> firstOfTag_{};
  std::size_t bootstrapMethodsNeeded_ = 0;
  // The entries of the current method's LocalVariableTables and LocalVariableTypeTables, each packed into a number.
  std::pmr::vector<std::uint64_t> variables_{scratch_.memory()};
  std::pmr::vector<std::uint64_t> genericVariables_{scratch_.memory()};
};

}  // namespace classload::vm
