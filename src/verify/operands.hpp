#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "verify/frame.hpp"
#include "verify/method_code.hpp"
#include "verify/subtyping.hpp"
#include "verify/type_table.hpp"

namespace classload::vm::verify {

/// A method descriptor as types.
struct Signature {
  std::uint32_t parametersAt = 0;
  std::uint32_t parameterSlots = 0;
  Type result;  // Top for void
};

/// A constant as the verifier sees it: a field, a method or a call site, and in part a class or a descriptor.
struct Member {
  Signature signature;  // of a field, only `result`
  Type owner;
  std::uint16_t index = 0;  // in the pool; 0 until the rest is filled in
  bool isConstructor = false;
  std::optional<bool> isProtected{};  // known once the protected check has asked
};

/// Reads instructions' operands, and holds them to the static constraints (JVMS 4.9.1).
/// Each constant is turned into types once per class.
class Operands {
 public:
  Operands(const ClassFile& file, TypeTable& types, const Subtyping& subtyping, Dialect dialect,
           std::pmr::memory_resource* memory);

  // These take the address of a whole instruction.
  /// What ldc, ldc_w or ldc2_w pushes.
  Type constant(const std::uint8_t* instruction);
  /// The class that checkcast, instanceof or an instruction that creates something names.
  Type namedClass(const std::uint8_t* instruction);
  Type createdObject(const std::uint8_t* instruction);
  /// What newarray, anewarray or multianewarray pushes.
  Type createdArray(const std::uint8_t* instruction);
  Member& field(const std::uint8_t* instruction);
  Member& method(const std::uint8_t* instruction);
  /// Checks a switch's padding and the order of its keys.
  SwitchView cases(const MethodCode& code, std::size_t offset) const;

  /// `index` is that of a Class constant.
  Type classAt(std::uint16_t index) {
    const Member& entry = entries_[index];
    return entry.index != 0 ? entry.owner : readClass(index);
  }
  /// Top if there is none.
  Type superclass() { return file_.superClass == 0 ? kTop : classAt(file_.superClass); }
  /// What `handler` catches, which must be a Throwable.
  Type caughtType(const ExceptionHandler& handler);

  Signature signatureOf(const MethodInfo& method);
  /// Valid until the next signature is read.
  Types parameters(const Signature& signature) const {
    return {parameters_.data() + signature.parametersAt, signature.parameterSlots};
  }

 private:
  Member& member(std::uint16_t index) { return entries_[index].index != 0 ? entries_[index] : readMember(index); }
  Member& readMember(std::uint16_t index);
  Type readClass(std::uint16_t index);
  Signature signatureAt(std::uint16_t descriptorIndex);
  bool canInvoke(Opcode opcode, Tag tag) const;
  void checkSpecialTarget(const Member& method);
  bool isDirectInterface(Type type);

  const ClassFile& file_;
  const ConstantPool& pool_;
  TypeTable& types_;
  const Subtyping& subtyping_;
  Dialect dialect_;
  std::pmr::vector<Member> entries_;  // by pool index
  std::pmr::vector<Type> parameters_;
};

}  // namespace classload::vm::verify
