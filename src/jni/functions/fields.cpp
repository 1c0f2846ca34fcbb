// Reading and writing fields.

#include "jdk/boot/class_context.hpp"
#include "jdk/jdk.hpp"
#include "jni/function_table.hpp"

namespace classload::vm {
namespace {

void* addressOfField(Environment& env, jobject holder, RuntimeField& field) {
  Ref object = field.flags().isStatic() ? nullptr : env.require(holder);
  if (object != nullptr && !object->type().isSubclassOf(*field.owner)) {
    throwJava("java.lang.IllegalArgumentException",
              concat("a ", object->type().binaryName(), " has no field of ", field.owner->binaryName()));
  }
  prepareField(env.thread(), field, object);
  return object != nullptr ? object->addressAt(field.offset) : field.staticAddress();
}

Slot readFieldSlot(Environment& env, jobject holder, RuntimeField& field) {
  Thread& thread = env.thread();
  if (field.owner->isJdkCode && field.flags().isStatic() && !Jdk::of(thread).beforeFieldAccess(thread, field, false)) {
    if (const std::optional<Ref> own = Jdk::of(thread).valueForPlugin(thread, field)) return Slot::of(*own);
  }
  return loadSlot(addressOfField(env, holder, field), field.type);
}

/// A number that is taken for a reference would crash the collector, far from the mistake.
template <class Value>
RuntimeField& fieldHolding(jfieldID id) {
  auto& field = memberOf<RuntimeField>(id);
  if (std::is_same_v<Value, jobject> != (field.type == 'L')) {
    throwJava("java.lang.IllegalArgumentException", concat("wrong JNI function for the field ", field.name()));
  }
  return field;
}

template <class Value, class Holder>
Value getFieldValue(Environment& env, Holder holder, jfieldID id) {
  return valueOfSlot<Value>(env, readFieldSlot(env, holder, fieldHolding<Value>(id)));
}

template <class Value, class Holder>
void setFieldValue(Environment& env, Holder holder, jfieldID id, Value value) {
  RuntimeField& field = fieldHolding<Value>(id);
  void* address = addressOfField(env, holder, field);
  storeSlot(address, field.type, slotOfValue(env, value));
}

template <class Value, class Holder>
void fillAccessors(Value (*&get)(JNIEnv*, Holder, jfieldID), void (*&set)(JNIEnv*, Holder, jfieldID, Value)) {
  get = served<getFieldValue<Value, Holder>>;
  set = served<setFieldValue<Value, Holder>>;
}

}  // namespace

void addFieldFunctions(JNINativeInterface_& table) {
  fillAccessors(table.GetObjectField, table.SetObjectField);
  fillAccessors(table.GetBooleanField, table.SetBooleanField);
  fillAccessors(table.GetByteField, table.SetByteField);
  fillAccessors(table.GetCharField, table.SetCharField);
  fillAccessors(table.GetShortField, table.SetShortField);
  fillAccessors(table.GetIntField, table.SetIntField);
  fillAccessors(table.GetLongField, table.SetLongField);
  fillAccessors(table.GetFloatField, table.SetFloatField);
  fillAccessors(table.GetDoubleField, table.SetDoubleField);

  fillAccessors(table.GetStaticObjectField, table.SetStaticObjectField);
  fillAccessors(table.GetStaticBooleanField, table.SetStaticBooleanField);
  fillAccessors(table.GetStaticByteField, table.SetStaticByteField);
  fillAccessors(table.GetStaticCharField, table.SetStaticCharField);
  fillAccessors(table.GetStaticShortField, table.SetStaticShortField);
  fillAccessors(table.GetStaticIntField, table.SetStaticIntField);
  fillAccessors(table.GetStaticLongField, table.SetStaticLongField);
  fillAccessors(table.GetStaticFloatField, table.SetStaticFloatField);
  fillAccessors(table.GetStaticDoubleField, table.SetStaticDoubleField);
}

}  // namespace classload::vm
