#pragma once

#include <classload/dump.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.hpp"
#include "classfile/attributes.hpp"
#include "classfile/cursor.hpp"

namespace classload::vm {

/// Walks a class file that has passed no check, and prints it. Reading past an end throws FormatFault.
/// dump.cpp has the outline, and each dump_*.cpp one part of the file.
class DumpPrinter {
 public:
  explicit DumpPrinter(Bytes file) : file_(std::move(file)) {}

  ClassDump print();

 private:
  enum class FlagsOf : std::uint8_t { Class, InnerClass, Field, Method };

  // dump.cpp
  void printClass(Cursor& in);
  void printHeader(Cursor in);
  void printMember(Cursor& in, FlagsOf kind);
  std::string declaration(FlagsOf kind, std::uint16_t name, std::uint16_t descriptor) const;
  void runFormatChecks();
  /// Runs `printPart`, and reports the fault that ends it, if one does.
  void tolerate(FunctionRef<void()> printPart);
  void report(std::size_t offset, std::string_view text);
  /// Runs `printBody` one step further in.
  void indent(FunctionRef<void()> printBody);
  /// Prints `title`, and under it a table that starts with its length.
  void printTable(Cursor& in, std::string_view title, FunctionRef<void(unsigned)> printEntry);
  template <class... Pieces>
  void line(const Pieces&... pieces) {
    dump_.text.append(depth_ * 2, ' ').append(concat(pieces..., '\n'));
  }
  static std::string flagNames(FlagsOf kind, std::uint16_t bits);
  static std::string modifiers(FlagsOf kind, std::uint16_t bits);
  static std::string padded(const std::string& text, std::size_t width);
  static std::string rightAligned(const std::string& text, std::size_t width);

  // dump_constants.cpp. Any index may be given: a wrong one reads "<invalid #7>".
  void printConstants();
  std::string references(std::size_t index) const;
  std::string constant(std::size_t index) const;
  std::string constant(std::size_t index, Tag wanted) const;
  std::string text(std::size_t index) const { return constant(index, Tag::Utf8); }
  std::string className(std::size_t index) const { return constant(index, Tag::Class); }

  // dump_attributes.cpp
  void printAttributes(Cursor& in);
  void printAttribute(Attribute attribute, const std::string& name, Cursor& body);
  void printDebugExtension(Cursor& body, std::string_view title);
  void printInnerClass(Cursor& body);
  void printBootstrapMethod(Cursor& body, unsigned number);
  void printModule(std::size_t offset);

  // dump_annotations.cpp
  void printTypeAnnotation(Cursor& body);
  void printAnnotations(Cursor& body, std::string_view title);
  std::string annotation(Cursor& body, std::size_t depth) const;
  std::string annotationValue(Cursor& body, std::size_t depth) const;

  // dump_code.cpp
  void printCode(Cursor& body);
  void printInstruction(ByteSpan bytecode, std::size_t offset);
  std::string operands(const std::uint8_t* instruction, std::int64_t offset) const;
  void printLocalVariable(Cursor& body);
  void printFrames(Cursor& body);
  std::string frameChange(Cursor& body, unsigned type) const;
  std::string frameTypes(Cursor& body, unsigned count) const;

  Bytes file_;
  std::uint16_t majorVersion_ = 0;
  std::vector<PoolEntry> entries_;
  ConstantPool pool_;
  std::size_t depth_ = 0;
  bool hasPrintedModule_ = false;
  ClassDump dump_;
};

}  // namespace classload::vm
