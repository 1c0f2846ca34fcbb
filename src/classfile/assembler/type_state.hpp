#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "classfile/class_file.hpp"

namespace classload::vm {

/// The type in one slot: a field descriptor, or one of the marks below. A long or a double is followed by kTop.
using SlotType = std::string;
inline constexpr std::string_view kTop = "-";
inline constexpr std::string_view kNull = "null";
inline constexpr std::string_view kUninitializedThis = "this";
inline constexpr std::string_view kAnyException = "Ljava/lang/Throwable;";
/// Followed by the offset of the `new`.
inline constexpr char kUninitialized = '@';

/// The offset of the `new` in a type that starts with kUninitialized.
inline std::size_t offsetOfNew(const SlotType& type) { return std::stoul(type.substr(1)); }

/// The types of the locals and the stack at one instruction. It never fails: what is missing counts as kTop.
struct TypeState {
  std::vector<SlotType> locals;
  std::vector<SlotType> stack;

  std::size_t size() const { return locals.size() + stack.size(); }
  /// Appends the slots of the type `descriptor`, which may be "V", to the stack.
  void push(std::string_view descriptor);
  /// Does to the types what the whole instruction at `offset`, in a method of the class `owner`, does to the values.
  void execute(ByteSpan bytecode, std::size_t offset, const ConstantPool& pool, std::string_view owner);
  /// Widens this state so that it covers `other` too, and tells whether that changed it.
  bool merge(const TypeState& other);
};

}  // namespace classload::vm
