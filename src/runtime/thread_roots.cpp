// What a thread keeps alive, and for which plug-in.

#include <algorithm>

#include "base/text.hpp"
#include "heap/tracer.hpp"
#include "model/loader.hpp"
#include "runtime/call_levels.hpp"
#include "runtime/class_library.hpp"
#include "runtime/stopper.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {
namespace {

/// Whether `frame` decides for whom it and its callees work. A shared class's initializer works for everyone.
bool decidesHolder(const Frame& frame) {
  const RuntimeMethod* method = frame.code->method;
  return method != nullptr && (method->owner->loader().plugin() != nullptr || method->name() == "<clinit>");
}

void traceFrame(Tracer& tracer, const Frame& frame, bool isCalling) {
  const RuntimeMethod& method = *frame.code->method;
  tracer.mark(*method.owner->space);
  const auto mark = [&](Slot slot) { tracer.markIfObject(slot.bits); };
  if (frame.code->body != nullptr) {
    frame.code->body->forEachLiveSlot(frame, isCalling, mark);
  } else {
    forEachReferenceArgument(method.descriptor(), method.argumentSlots(),
                             [&](std::size_t place) { mark(frame.slots[place]); });
  }
}

}  // namespace

void Thread::traceRoots(Tracer& tracer) {
  if (tracer.wantsNames()) {
    tracer.nameRoots(concat(
        "thread ", prepared_ || object != nullptr ? world().get<ClassLibrary>().threadName(*this) : "of the host"));
  }
  tracer.chargeRootsTo(owner(), owner() != nullptr ? Claim::Sole : Claim::Usual);
  tracer.mark(object);

  tracer.chargeRootsTo(tracer.countsPlugins() ? owningPlugin() : nullptr, Claim::Fallback);
  Mutator::traceRoots(tracer);
  tracer.mark(pendingException_);
  stopper_->traceRoots(tracer);
  tracer.mark(contextOverride.value_or(nullptr));
  if (hostContextLoader != nullptr) tracer.mark(hostContextLoader->space());
  for (const HeldMonitor& held : monitors_) tracer.mark(held.object);

  const std::span<const Frame> frames = stack_.frames();
  auto deciding = frames.begin();
  bool isCalling = false;
  for (auto frame = frames.begin(); frame != frames.end(); ++frame) {
    if (tracer.countsPlugins() && (frame == frames.begin() || frame > deciding)) {
      deciding = std::find_if(frame, frames.end(), decidesHolder);
      tracer.chargeRootsTo(deciding != frames.end() ? deciding->code->method->owner->loader().plugin()
                                                    : levels_->plugin());
    }
    if (!frame->isBoundary()) traceFrame(tracer, *frame, isCalling);
    isCalling = !frame->isBoundary();
  }
  tracer.chargeRootsTo(nullptr);
}

}  // namespace classload::vm
