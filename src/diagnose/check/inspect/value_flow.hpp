#pragma once

#include <span>

#include "classfile/opcodes.hpp"
#include "model/runtime_class.hpp"

namespace classload::vm {

/// What a method's own code tells of the value in a slot. The texts are views of its class file.
struct KnownValue {
  enum class Kind : std::uint8_t {
    Unknown,
    Number,        ///< the small int `count`
    Text,          ///< the string constant `name`
    Created,       ///< an instance of exactly the class `name`
    CreatedArray,  ///< an array whose component is exactly the class `name`
    Declared,      ///< a parameter, a field, a result or a cast whose type is the class or array class `name`
    Class,         ///< the Class object for `name`, which has dots if it was given to Class.forName
    OwnClass,      ///< the result of `this.getClass()`
    OwnLoader,     ///< the loader of the method's class
    UsualLoader,   ///< the system or the context loader, or that of some other class
    Field,         ///< the java.lang.reflect.Field called `member` of the class `name`
    Method,        ///< a java.lang.reflect.Method or Constructor, in the same way
  };

  Kind kind = Kind::Unknown;
  /// One more than the slot of the parameter that this value came in as; 0 for any other value.
  std::uint16_t parameter = 0;
  std::string_view name{};
  std::string_view member{};
  /// Whether a Field or a Method was looked for among the public members, inherited ones too.
  bool isPublicOnly = false;
  /// A Number's value, a CreatedArray's length, or how many parameters a Method has; -1 if that is not known.
  std::int8_t count = -1;
};

/// An instruction that takes references: a call, a store in a field or an array, a cast or a return.
struct FlowStep {
  Opcode opcode;
  std::size_t offset;
  /// The instruction's constant, or 0.
  std::uint16_t index;
  /// Of a call or a field access. A call site has no owner.
  std::string_view owner{};
  NameAndType member{};
  /// One for each slot that it pops, the deepest first.
  std::span<const KnownValue> operands{};
  /// What it pushes.
  KnownValue result{};
  /// Whether an earlier branch tests a field, a call's result or a class, as a test of the JDK's version does.
  bool isGuarded = false;
};

/// Follows values through the code of a verified method, in one pass. Where paths meet, it keeps only the locals that
/// are assigned once, so what it reports holds on every path.
void followValues(const RuntimeMethod& method, FunctionRef<void(const FlowStep&)> visit);

}  // namespace classload::vm
