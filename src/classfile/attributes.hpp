#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "classfile/class_file.hpp"

namespace classload::vm {

/// The attributes that a JVM checks (JVMS 4.7). It ignores all others.
enum class Attribute : std::uint8_t {
  Unknown,
  Code,
  LineNumberTable,
  LocalVariableTable,
  LocalVariableTypeTable,
  StackMapTable,
  ConstantValue,
  Exceptions,
  MethodParameters,
  Signature,
  Synthetic,
  Deprecated,
  SourceFile,
  SourceDebugExtension,
  InnerClasses,
  EnclosingMethod,
  BootstrapMethods,
  NestHost,
  NestMembers,
  Record,
  PermittedSubclasses,
  VisibleAnnotations,
  InvisibleAnnotations,
  VisibleTypeAnnotations,
  InvisibleTypeAnnotations,
  VisibleParameterAnnotations,
  InvisibleParameterAnnotations,
  AnnotationDefault,
};

class AttributeSet {
 public:
  constexpr AttributeSet(std::initializer_list<Attribute> attributes = {}) {
    for (const Attribute attribute : attributes) add(attribute);
  }

  constexpr bool has(Attribute attribute) const { return (bits_ >> static_cast<unsigned>(attribute) & 1U) != 0; }
  constexpr void add(Attribute attribute) { bits_ |= 1U << static_cast<unsigned>(attribute); }
  constexpr AttributeSet operator|(AttributeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  std::uint32_t bits_ = 0;
};

/// The attribute called `name`, whatever the class file's version.
Attribute attributeNamed(std::string_view name);

/// Whether HotSpot recognizes `attribute` in a class file of this version. Always true for Attribute::Unknown.
bool existsInVersion(Attribute attribute, std::uint16_t majorVersion);

/// Calls `visit(nameIndex, body)` for each attribute of a checked table until it returns true. Returns where it ended.
template <class Visit>
const std::uint8_t* walkAttributes(const std::uint8_t* table, Visit visit) {
  const std::uint8_t* at = table + 2;
  for (unsigned count = readU2(table); count > 0; --count) {
    const ByteSpan body(at + 6, readU4(at + 2));
    if (visit(readU2(at), body)) break;
    at = body.data() + body.size();
  }
  return at;
}

}  // namespace classload::vm
