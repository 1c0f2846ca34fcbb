#include "runtime/finalization.hpp"

namespace classload::vm {
namespace {

RuntimeMethod* declaredFinalizer(const RuntimeClass& type) {
  RuntimeMethod* method = type.superclass != nullptr ? type.findMethod("finalize", "()V") : nullptr;
  return method != nullptr && !method->flags().isStatic() && !method->flags().isPrivate() ? method : nullptr;
}

bool hasWorkToDo(const RuntimeMethod* method) {
  if (method == nullptr || method->flags().isAbstract()) return false;
  return method->flags().isNative() || method->owner->file.keepWhole().code(*method->info).bytecode.size() > 1;
}

}  // namespace

RuntimeMethod* finalizerOf(const RuntimeClass& type) {
  for (const RuntimeClass* each = &type; each != nullptr; each = each->superclass) {
    if (RuntimeMethod* method = declaredFinalizer(*each)) return hasWorkToDo(method) ? method : nullptr;
  }
  return nullptr;
}

const RuntimeClass* registrarOf(const RuntimeClass& type) {
  for (const RuntimeClass* each : type.lineage) {
    if (hasWorkToDo(declaredFinalizer(*each))) return each;
  }
  return nullptr;
}

bool registersFinalizer(const RuntimeMethod& method) {
  const RuntimeClass& type = *method.owner;
  return method.isConstructor() && declaredFinalizer(type) != nullptr && registrarOf(type) == &type;
}

}  // namespace classload::vm
