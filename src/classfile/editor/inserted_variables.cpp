#include "classfile/editor/inserted_variables.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/editor/new_code.hpp"

namespace classload::vm {

InsertedVariables::InsertedVariables(const MethodShape& method, unsigned firstSlot)
    : parameters_(entryState(method).locals),
      ownType_(descriptorOf(method.owner)),
      hasReceiver_(!method.isStatic),
      firstSlot_(firstSlot),
      nextSlot_(firstSlot) {}

unsigned InsertedVariables::add(unsigned slots) {
  if (nextSlot_ + slots > UINT16_MAX) throw Error("the method would outgrow the limit of 65535 locals");
  return std::exchange(nextSlot_, nextSlot_ + slots);
}

unsigned InsertedVariables::slotFor(Place place, const std::string& operand, char kind, bool isWritten) {
  if (isAsciiDigit(operand[0])) {
    unsigned slot = 0;
    const auto [end, error] = std::from_chars(operand.data(), operand.data() + operand.size(), slot);
    if (error != std::errc() || *end != '\0') throw Error("that is neither the number of a local nor a name");
    return parameter(place, slot, kind, isWritten);
  }
  if (!named_.contains(operand)) named_.emplace(operand, Named{add(slotsOf(kind)), kind});
  Named& named = named_.at(operand);
  if (named.kind != kind) throw Error("the variable has another type elsewhere");
  named.isUsedAtExit = named.isUsedAtExit || place != Place::Entry;
  return named.slot;
}

unsigned InsertedVariables::parameter(Place place, unsigned slot, char kind, bool isWritten) {
  if (slot >= parameters_.size()) throw Error("that local is no parameter; give a new variable a name instead");
  if (kindOfSlot(parameters_[slot]) != kind) throw Error("that parameter has another type");
  const bool isThis = hasReceiver_ && slot == 0;
  if (isThis && isWritten) throw Error("`this` cannot be replaced");
  if (isThis && place == Place::Exception) exceptionCodeUsesThis_ = true;
  if (place == Place::Entry) {
    if (parameters_[slot] == kUninitializedThis) throw Error("a constructor cannot use `this` before `super(...)`");
    return slot;
  }
  if (!copies_.contains(slot)) copies_.emplace(slot, add(slotsOf(kind)));
  return copies_.at(slot);
}

void InsertedVariables::keepFrom(const TypeState& afterEntry) {
  const auto keep = [this](unsigned slot, const SlotType& type) {
    if (type == kTop || type[0] == kUninitialized) return;
    lasting_.resize(nextSlot_ - firstSlot_, SlotType(kTop));
    lasting_[slot - firstSlot_] = type;
  };
  for (const auto& [name, named] : named_) {
    if (named.isUsedAtExit && named.slot < afterEntry.locals.size()) keep(named.slot, afterEntry.locals[named.slot]);
  }
  for (const auto& [slot, copy] : copies_) keep(copy, parameters_[slot]);
}

void InsertedVariables::writeCopies(CodeWriter& out) const {
  for (const auto& [slot, copy] : copies_) {
    const char kind = kindOfSlot(parameters_[slot]);
    const char type = kind == 'A' ? 'L' : kind;
    out.load(type, slot).store(type, copy);
  }
}

TypeState InsertedVariables::addedTo(TypeState state) const {
  if (lasting_.empty()) return state;
  const bool isConstructed = std::ranges::count(state.locals, kUninitializedThis) == 0;
  state.locals.resize(firstSlot_, SlotType(kTop));
  for (const SlotType& type : lasting_)
    state.locals.push_back(isConstructed && type == kUninitializedThis ? ownType_ : type);
  return state;
}

}  // namespace classload::vm
