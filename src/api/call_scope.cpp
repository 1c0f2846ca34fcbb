#include <classload/call_scope.hpp>
#include <classload/runtime.hpp>

#include <functional>

#include "api/access.hpp"
#include "runtime/call_levels.hpp"
#include "runtime/thread_registry.hpp"

namespace classload {
namespace {

void refuseTotals(const Limits& limits) {
  const std::initializer_list<std::pair<const char*, std::uint64_t>> totals{{"heapBytes", limits.heapBytes},
                                                                            {"threads", limits.threads},
                                                                            {"classBytes", limits.classBytes},
                                                                            {"openFiles", limits.openFiles},
                                                                            {"outputBytes", limits.outputBytes}};
  for (const auto& [name, value] : totals) {
    if (value != 0)
      throw Error(vm::concat("a CallScope cannot limit ", name, ": give that limit to a Plugin or a Runtime"));
  }
}

}  // namespace

struct CallScope::State {
  std::shared_ptr<ClassLoader> loader;
  std::shared_ptr<vm::ScopeOptions> options = std::make_shared<vm::ScopeOptions>();
  std::optional<std::stop_callback<std::function<void()>>> waker{};
};

CallScope::CallScope(Runtime& runtime, Options options) : state_(new State{.loader = std::move(options.loader)}) {
  refuseTotals(options.limits);
  state_->options->limits = vm::callLimitsOf(options.limits);
  state_->options->stopToken = options.stopToken;
  const std::shared_ptr<vm::ThreadRegistry>& threadRegistry = vm::Access::threadRegistryOf(runtime);
  const vm::HostCall call(threadRegistry);
  if (state_->loader) state_->options->loader = &vm::targetOf(call.thread(), *state_->loader);
  if (options.stopToken.stop_possible()) {
    state_->waker.emplace(options.stopToken, [threadRegistry, id = call.thread().id()] {
      threadRegistry->forEach([&](vm::Thread& thread) {
        if (thread.id() == id) thread.wake();
      });
    });
  }
  call.addScope(state_->options);
}

CallScope::~CallScope() { state_->options->hasEnded = true; }

}  // namespace classload
