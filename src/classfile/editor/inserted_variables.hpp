#pragma once

#include <map>
#include <string>
#include <vector>

#include "classfile/assembler/type_flow.hpp"
#include "classfile/code_writer.hpp"

namespace classload::vm {

/// The locals of inserted code, which come after the method's own. A method may overwrite its parameters, or leave them
/// out of its frames, so exit code reads copies of them.
class InsertedVariables {
 public:
  enum class Place : std::uint8_t { Entry, Return, Exception };

  InsertedVariables(const MethodShape& method, unsigned firstSlot);

  /// As Assembler::SlotFor. Throws Error.
  unsigned slotFor(Place place, const std::string& operand, char kind, bool isWritten);
  /// A slot, or two, that no frame needs to know of.
  unsigned addTemporary() { return add(2); }
  /// Takes the types of the variables that are to last until the exits. Call it once all code has been assembled.
  void keepFrom(const TypeState& afterEntry);

  unsigned slotCount() const { return nextSlot_; }
  bool exceptionCodeUsesThis() const { return exceptionCodeUsesThis_; }
  /// Writes the code that copies the parameters.
  void writeCopies(CodeWriter& out) const;
  /// `state`, which is one of the method's own, with the variables that last.
  TypeState addedTo(TypeState state) const;

 private:
  struct Named {
    unsigned slot;
    char kind;
    bool isUsedAtExit = false;
  };

  unsigned add(unsigned slots);
  unsigned parameter(Place place, unsigned slot, char kind, bool isWritten);

  std::vector<SlotType> parameters_;
  SlotType ownType_;
  bool hasReceiver_;
  bool exceptionCodeUsesThis_ = false;
  unsigned firstSlot_;
  unsigned nextSlot_;
  std::map<std::string, Named> named_;
  std::map<unsigned, unsigned> copies_;  // by the parameter's slot
  std::vector<SlotType> lasting_;        // from firstSlot_ on; empty if none lasts
};

}  // namespace classload::vm
