#pragma once

#include <classload/bytes.hpp>

#include <cstdint>
#include <list>
#include <span>
#include <string_view>
#include <vector>

#include "classfile/code_writer.hpp"

namespace classload::vm {

/// Assembles a class file. Names are internal and text is modified UTF-8; both are copied.
///
///   ClassWriter out("a/Answer", "java/lang/Object");
///   out.addMethod(acc::kPublic | acc::kStatic, "get", "()I").pushInt(42).returnValue('I');
///   Bytes file = out.finish();
///
/// It writes no StackMapTable, so a class that has branches and is to be verified needs a version below 51.
class ClassWriter {
 public:
  /// An empty `superclass` stands for none.
  ClassWriter(std::string_view name, std::string_view superclass, unsigned flags = acc::kPublic | acc::kSuper,
              std::uint16_t majorVersion = 52, std::uint16_t minorVersion = 0);
  ClassWriter(const ClassWriter&) = delete;
  ClassWriter& operator=(const ClassWriter&) = delete;

  ConstantPoolWriter& pool() { return pool_; }

  void addInterface(std::string_view name);
  /// `constantValue` is a pool index, or 0.
  void addField(unsigned flags, std::string_view name, std::string_view descriptor, std::uint16_t constantValue = 0);
  /// The method gets a Code attribute if anything is written to the result, which lives as long as this writer.
  CodeWriter& addMethod(unsigned flags, std::string_view name, std::string_view descriptor);
  /// Gives the method that was added last an attribute.
  void addMethodAttribute(std::string_view name, ByteSpan body);
  void addAttribute(std::string_view name, ByteSpan body);
  /// Takes pool indexes, and returns the index that a dynamic constant or call site names.
  std::uint16_t addBootstrapMethod(std::uint16_t methodHandle, std::span<const std::uint16_t> arguments);

  /// Call it once. Throws Error if the class does not fit the format, or a label is not bound.
  Bytes finish();

 private:
  struct Method {
    ByteWriter head;
    CodeWriter code;
    AttributeTable attributes{};
  };

  ByteWriter memberHead(unsigned flags, std::string_view name, std::string_view descriptor);

  ConstantPoolWriter pool_;
  ByteWriter version_;
  ByteWriter head_;
  ByteWriter interfaces_;
  ByteWriter fields_;
  std::size_t fieldCount_ = 0;
  std::list<Method> methods_;
  ByteWriter bootstrapMethods_;
  std::size_t bootstrapMethodCount_ = 0;
  AttributeTable attributes_;
};

}  // namespace classload::vm
