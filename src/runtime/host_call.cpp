#include "runtime/stopper.hpp"
#include "runtime/thread_registry.hpp"

namespace classload::vm {
namespace {

[[gnu::noinline]] AttachedThread* attachHostThread(const std::shared_ptr<ThreadRegistry>& threadRegistry) {
  std::unique_ptr<AttachedThread> made(new AttachedThread{threadRegistry});
  threadRegistry->admit(*made, {.role = Thread::Role::Host});
  AttachedThread* attachment = made.get();
  ThreadRegistry::adopt(std::move(made));
  return attachment;
}

[[gnu::noinline]] void noteNestedCall(AttachedThread& attachment) {
  attachment.framesUnderCalls.push_back(attachment.thread->stack().frames().size());
}

}  // namespace

HostCall::Entry::Entry(const std::shared_ptr<ThreadRegistry>& threadRegistry)
    : attachment(threadRegistry->ownAttachment()) {
  const bool isOutermost = attachment == nullptr || !attachment->inside.load(std::memory_order_relaxed);
  if (attachment == nullptr) attachment = attachHostThread(threadRegistry);
  if (isOutermost) attachment->inside = true;
  if (threadRegistry->isClosing()) {
    if (isOutermost) threadRegistry->leave(*attachment);
    throw RuntimeClosed();
  }
  thread = attachment->thread.get();
  if (thread->callDepth_ != 0) noteNestedCall(*attachment);
  ++thread->callDepth_;
  if (!isOutermost) return;
  thread->cancellation_.store(Thread::Cancellation::None, std::memory_order_relaxed);
  thread->levels_->restart(thread->beginNumberedCall());
  attachment->outermostCall.store(thread->callNumber_, std::memory_order_release);
}

HostCall::Entry::~Entry() {
  if (--thread->callDepth_ != 0) {
    attachment->framesUnderCalls.pop_back();
    return;
  }
  attachment->outermostCall.store(0, std::memory_order_relaxed);
  attachment->threadRegistry->leave(*attachment);
}

void HostCall::addScope(std::shared_ptr<ScopeOptions> options) const {
  options->depth = thread().callDepth();
  thread().levels().addScope(std::move(options));
  thread().hasScopes_ = true;
}

void HostCall::enterScopes() {
  CallLevels& levels = thread().levels();
  levels.enterScopes();
  isInScopes_ = true;
  thread().hasScopes_ = levels.hasScopes();
}

void HostCall::leave() noexcept {
  if (thread().isStopping()) thread().stopper().abandonCall();
  if (isInScopes_) thread().levels().leaveScopes();
}

void HostCall::throwCause() const {
  if (const std::exception_ptr cause = thread().stopper().finishCall()) std::rethrow_exception(cause);
}

}  // namespace classload::vm
