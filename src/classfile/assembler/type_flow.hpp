#pragma once

#include <map>
#include <set>
#include <string_view>

#include "classfile/assembler/type_state.hpp"

namespace classload::vm {

struct MethodShape {
  std::string_view owner;
  std::string_view name;
  std::string_view descriptor;
  bool isStatic;
};

/// The types that a method starts with.
TypeState entryState(const MethodShape& method);

/// States by the offset of their instruction.
using TypeStates = std::map<std::size_t, TypeState>;

/// Throws ClassFormatError if `slots` is more than the states of one method may hold together.
void checkStoredSlots(std::size_t slots);

struct InferredTypes {
  TypeStates before;
  std::set<std::size_t> needFrame;
  /// The starts of code that nothing reaches. It is given the locals of the instruction before it.
  std::set<std::size_t> unreached;
  bool hasSubroutine = false;

  /// The states of the instructions that need a frame.
  TypeStates frames() const;
};

/// Finds the types at each instruction of a method of the class `owner`, by following every path until nothing changes.
/// Where `declared` has a state, that is taken as it is. No other class is at hand, so two different classes merge to
/// Object. A subroutine is taken to leave the locals alone. Unsound code gets types that do not verify.
InferredTypes inferTypes(const Code& code, const ConstantPool& pool, std::string_view owner, const TypeState& start,
                         const TypeStates& declared = {});

}  // namespace classload::vm
