#include "verify/subtyping.hpp"

namespace classload::vm::verify {
namespace {

bool isArrayInterface(Type type) { return type == kCloneable || type == kSerializable; }

/// Inference sees an int[][] as an Object[], and an int[] as an Object.
Type withoutPrimitives(Type type) {
  return type.kind() == Type::Kind::PrimitiveArray ? kObject.withDimensions(type.dimensions() - 1) : type;
}

Type elementOf(Type type) { return type.withDimensions(0); }

}  // namespace

bool Subtyping::extends(Type heir, Type ancestor) const {
  const KnownClass& wanted = types_.load(ancestor);
  return types_.isSubclass(types_.load(heir), wanted);
}

// JVMS 4.10.1.2. Any class passes for an interface: the instructions that need one check it when they run.
[[gnu::noinline]] bool Subtyping::isAssignableWhenChecking(Type from, Type to) const {
  if (to.isArray()) {
    return from.isArrayOfReferences() && to.isArrayOfReferences() && isAssignable(from.component(), to.component());
  }
  if (types_.isInterface(to)) return !from.isArray() || isArrayInterface(to);
  return !from.isArray() && extends(from, to);
}

[[gnu::noinline]] bool Subtyping::isAssignableWhenInferring(Type from, Type to) const {
  if (!from.isArray() && !to.isArray()) return types_.isInterface(to) || (from != kObject && extends(from, to));
  if (isArrayInterface(to)) return true;
  if (to.kind() == Type::Kind::PrimitiveArray) return false;
  from = withoutPrimitives(from);
  if (from.dimensions() == to.dimensions()) return isAssignable(elementOf(from), elementOf(to));
  return from.dimensions() > to.dimensions() && (elementOf(to) == kObject || isArrayInterface(elementOf(to)));
}

Type Subtyping::join(Type one, Type other) const {
  if (one == other) return one;
  if (!one.isReference() || !other.isReference()) return kTop;
  if (one == kNull || other == kObject) return other;
  if (other == kNull || one == kObject) return one;
  return one.isArray() || other.isArray() ? joinWithArray(one, other) : joinClasses(one, other);
}

Type Subtyping::joinWithArray(Type one, Type other) const {
  if (isArrayInterface(other)) return other;
  if (isArrayInterface(one)) return one;
  one = withoutPrimitives(one);
  other = withoutPrimitives(other);
  if (one.dimensions() == other.dimensions()) {
    return join(elementOf(one), elementOf(other)).withDimensions(one.dimensions());
  }
  const Type flatter = one.dimensions() < other.dimensions() ? one : other;
  return isArrayInterface(elementOf(flatter)) ? flatter : kObject.withDimensions(flatter.dimensions());
}

Type Subtyping::joinClasses(Type one, Type other) const {
  if (types_.isInterface(other) || types_.isInterface(one)) return kObject;
  if (extends(one, other)) return other;
  if (extends(other, one)) return one;
  const KnownClass* common = &types_.load(other);
  while (!types_.isSubclass(types_.load(one), *common)) common = types_.hierarchy().superclassOf(*common);
  return types_.ofLoaded(*common);
}

}  // namespace classload::vm::verify
