#pragma once

#include "verify/type.hpp"
#include "verify/type_table.hpp"

namespace classload::vm::verify {

/// Decides whether one type is assignable to another. It asks its questions in HotSpot's order, because the order
/// decides which classes are loaded.
class Subtyping {
 public:
  Subtyping(TypeTable& types, Dialect dialect) : types_(types), dialect_(dialect) {}

  bool isAssignable(Type from, Type to) const {
    if (from == to || to == kTop) return true;
    if (!from.isReference() || !to.isReference() || to == kNull) return false;
    if (from == kNull || to == kObject) return true;
    return dialect_ == Dialect::Checking ? isAssignableWhenChecking(from, to) : isAssignableWhenInferring(from, to);
  }

  /// The type of a slot that holds `one` on some paths and `other` on the rest (JVMS 4.10.2.2). Loads `other` first.
  Type join(Type one, Type other) const;

 private:
  // For two different types that are classes or arrays, of which `to` is not Object.
  bool isAssignableWhenChecking(Type from, Type to) const;
  bool isAssignableWhenInferring(Type from, Type to) const;
  bool extends(Type heir, Type ancestor) const;

  Type joinWithArray(Type one, Type other) const;
  Type joinClasses(Type one, Type other) const;

  TypeTable& types_;
  Dialect dialect_;
};

}  // namespace classload::vm::verify
