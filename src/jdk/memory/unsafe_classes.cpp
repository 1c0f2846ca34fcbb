// What Unsafe knows of classes: their layout, their initialization, and instances without a constructor.

#include <cstdlib>

#include "jdk/boot/early_classes.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/field_offsets.hpp"
#include "jdk/memory/memory_natives.hpp"
#include "jdk/reflect/members.hpp"
#include "link/initialization.hpp"
#include "link/linking.hpp"
#include "runtime/calls.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

RuntimeField& fieldOfKind(Thread& thread, Ref reflected, bool isStatic) {
  RuntimeField& field = reflectedField(thread, requireNonNull(reflected));
  if (field.flags().isStatic() != isStatic) throwJava("java.lang.IllegalArgumentException");
  return field;
}

template <bool kIsStatic>
std::int64_t fieldOffset(Thread& thread, Ref /*unsafe*/, Ref reflected) {
  RuntimeField& field = fieldOfKind(thread, reflected, kIsStatic);
  if (kIsStatic) initializeIfEarly(thread, *field.owner);
  // HotSpot gives a constant its value before the class is initialized.
  if (kIsStatic && field.owner->stage == LifeStage::Linked) prepareStringConstants(thread, *field.owner);
  if (field.owner->isJdkCode && field.owner->isInitialized()) Jdk::of(thread).beforeFieldAccess(thread, field, false);
  return unsafeOffsetOf(field);
}

std::int64_t namedFieldOffset(Thread& /*thread*/, Ref /*unsafe*/, Ref mirror, Ref name) {
  const RuntimeField* field = classOf(mirror).findField(toModifiedUtf8(name));
  if (field == nullptr) throwJava("java.lang.InternalError", toUtf8(name));
  return unsafeOffsetOf(*field);
}

Ref staticFieldBase(Thread& thread, Ref /*unsafe*/, Ref reflected) {
  return mirrorOf(thread, *fieldOfKind(thread, reflected, true).owner);
}

std::int32_t arrayIndexScale(Thread& /*thread*/, Ref /*unsafe*/, Ref mirror) {
  if (!classOf(mirror).isArray()) throwJava("java.lang.IllegalArgumentException", "not an array class");
  return classOf(mirror).elementSize;
}

std::int32_t arrayBaseOffset(Thread& thread, Ref unsafe, Ref mirror) {
  arrayIndexScale(thread, unsafe, mirror);
  return kArrayDataOffset;
}

bool shouldBeInitialized(Thread& thread, Ref /*unsafe*/, Ref mirror) {
  initializeIfEarly(thread, classOf(mirror));
  return !classOf(mirror).isInitialized();
}

void ensureInitialized(Thread& thread, Ref /*unsafe*/, Ref mirror) {
  initializeClass(thread, classOf(mirror), "reflection");
}

Ref allocateInstance(Thread& thread, Ref /*unsafe*/, Ref mirror) {
  RuntimeClass& type = classOf(requireNonNull(mirror));
  if (type.isPrimitive() || type.isArray() || type.isInterface() || type.flags.isAbstract()) {
    throwJava("java.lang.InstantiationException", type.isPrimitive() ? "" : type.binaryName());
  }
  if (type.kind == ObjectKind::Mirror) throwJava("java.lang.IllegalAccessException", type.binaryName());
  initializeClass(thread, type, "reflection");
  return thread.newObject(type);
}

Ref defineClass(Thread& thread, Ref /*unsafe*/, Ref name, Ref bytes, std::int32_t offset, std::int32_t length,
                Ref loader, Ref domain) {
  return callStatic<Ref>(thread, "java/lang/ClassLoader", "defineClass1", {}, loader, name, bytes, offset, length,
                         domain, nullptr);
}

void throwException(Thread& thread, Ref /*unsafe*/, Ref throwable) {
  thread.setPendingException(requireNonNull(throwable));
}

std::int32_t getLoadAverage(Thread& /*thread*/, Ref /*unsafe*/, Ref averages, std::int32_t count) {
  return getloadavg(averages->elements<double>().data(), std::min(count, averages->length()));
}

}  // namespace

void addUnsafeClassNatives(NativeTable& natives) {
  natives.add(kInternalUnsafe, {
                                   {"registerNatives", native<nothingToDo>},
                                   {"objectFieldOffset0", native<fieldOffset<false>>},
                                   {"objectFieldOffset1", native<namedFieldOffset>},
                                   {"staticFieldOffset0", native<fieldOffset<true>>},
                                   {"staticFieldBase0", native<staticFieldBase>},
                                   {"arrayBaseOffset0", native<arrayBaseOffset>},
                                   {"arrayIndexScale0", native<arrayIndexScale>},
                                   {"shouldBeInitialized0", native<shouldBeInitialized>},
                                   {"ensureClassInitialized0", native<ensureInitialized>},
                                   {"allocateInstance", native<allocateInstance>},
                                   {"defineClass0", native<defineClass>},
                                   {"throwException", native<throwException>},
                                   {"getLoadAverage0", native<getLoadAverage>},
                               });
}

}  // namespace classload::vm
