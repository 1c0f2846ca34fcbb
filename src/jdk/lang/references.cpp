#include "interp/calls.hpp"
#include "interp/fields.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/lang/lang_natives.hpp"

namespace classload::vm {
namespace {

bool refersTo(Thread& /*thread*/, Ref self, Ref object) { return self->peer<HeapObject>() == object; }

void clear(Thread& /*thread*/, Ref self) { self->setPeer(nullptr); }

/// In place of Reference.<clinit>, which on JDK 17 starts a thread. Its accessor is made when that is first read.
void initializeReference(Thread& /*thread*/, const NativeCall& call) {
  if (const RuntimeField* noAssertions = call.self.method->owner->findField("$assertionsDisabled")) {
    storeValue(noAssertions->staticAddress(), true);
  }
}

bool waitForProcessing(Thread& thread) { return StartUp::of(thread).references.awaitIdle(thread); }

/// The JDK's common cleaner gets no thread of its own.
void startCleaner(Thread& thread, const NativeCall& call, Ref self, Ref /*cleaner*/, Ref factory) {
  const bool isCommon = factory != nullptr && factory->type().isTrusted &&
                        factory->type().name.text().starts_with("jdk/internal/ref/CleanerFactory$");
  if (isCommon) {
    StartUp::of(thread).references.setCommonCleanerQueue(getField(thread, self, "queue"));
  } else {
    call.runBytecode(thread);
  }
}

}  // namespace

void addReferenceNatives(NativeTable& natives) {
  natives.add("java/lang/ref/Reference", {{"<clinit>", native<initializeReference>},
                                          {"refersTo0", native<refersTo>},
                                          {"clear0", native<clear>},
                                          {"waitForReferenceProcessing", native<waitForProcessing>}});
  natives.add("java/lang/ref/PhantomReference", {{"refersTo0", native<refersTo>}, {"clear0", native<clear>}});
  natives.add("java/lang/ref/Finalizer", {{"isFinalizationEnabled", native<answerNo>}});
  natives.add("jdk/internal/ref/CleanerImpl", {{"start", native<startCleaner>}});
}

}  // namespace classload::vm
