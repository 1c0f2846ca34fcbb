#include "jdk/boot/start_up.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

bool refersTo(Thread& /*thread*/, Ref self, Ref object) { return self->peer<HeapObject>() == object; }

void clear(Thread& /*thread*/, Ref self) { self->setPeer(nullptr); }

void disableAssertions(const RuntimeClass& type) {
  if (const RuntimeField* noAssertions = type.findField("$assertionsDisabled")) {
    storeValue(noAssertions->staticAddress(), true);
  }
}

/// In place of Reference.<clinit>, which on JDK 17 starts a thread. Its accessor is made when that is first read.
void initializeReference(Thread& thread, const NativeCall& call) {
  const ExemptScope exempt(thread);
  const RuntimeClass& type = *call.self.method->owner;
  disableAssertions(type);
  setStatic(type, "processPendingLock", construct(thread, "java/lang/Object", "()V"));
}

/// In place of Finalizer.<clinit>, which on JDK 17 starts a thread too. The class Finalizers does its work.
void initializeFinalizer(Thread& thread, const NativeCall& call) {
  const ExemptScope exempt(thread);
  const RuntimeClass& type = *call.self.method->owner;
  disableAssertions(type);
  setStatic(type, "lock", construct(thread, "java/lang/Object", "()V"));
  setStatic(type, "queue", construct(thread, "java/lang/ref/ReferenceQueue", "()V"));
}

bool isFinalizationEnabled(Thread& /*thread*/) { return true; }

bool waitForProcessing(Thread& thread) { return StartUp::of(thread).references.awaitIdle(thread); }

/// The JDK's common cleaner gets no thread of its own.
void startCleaner(Thread& thread, const NativeCall& call, Ref self, Ref /*cleaner*/, Ref factory) {
  const bool isCommon = factory != nullptr && factory->type().isJdkCode &&
                        factory->type().name.starts_with("jdk/internal/ref/CleanerFactory$");
  if (isCommon) {
    StartUp::of(thread).references.setCommonCleanerQueue(getField(thread, self, "queue"));
  } else {
    call.runBytecode(thread);
  }
}

}  // namespace

void addReferenceNatives(NativeTable& natives) {
  natives.add("java/lang/ref/Reference", {{"<clinit>", patch<initializeReference>},
                                          {"refersTo0", leaf<refersTo>},
                                          {"clear0", native<clear>},
                                          {"waitForReferenceProcessing", patch<waitForProcessing>}});
  natives.add("java/lang/ref/PhantomReference", {{"refersTo0", leaf<refersTo>}, {"clear0", native<clear>, since(25)}});
  natives.add("java/lang/ref/Finalizer", {{"<clinit>", patch<initializeFinalizer>},
                                          {"isFinalizationEnabled", native<isFinalizationEnabled>, since(21)}});
  natives.add("jdk/internal/ref/CleanerImpl", {{"start", patch<startCleaner>}});
}

}  // namespace classload::vm
