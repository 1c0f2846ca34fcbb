#include "interp/interpreter.hpp"

#include <algorithm>

#include "base/scope_exit.hpp"
#include "interp/translation.hpp"
#include "link/resolution.hpp"
#include "runtime/calls.hpp"
#include "runtime/monitors.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::int64_t kNativeCallInstructions = 8;
constexpr std::int64_t kThrowInstructions = 100;

/// A boundary's code is a call, followed by the way out for a return and then by that for an exception.
constexpr std::ptrdiff_t kThrowingExit = 2;
constexpr std::array<Instruction, 3> kBoundaryCode{{{Op::CallStatic}, {Op::Leave}, {Op::Leave}}};
// The loop writes only to Link instructions.
const Executable kBoundary{.entry = const_cast<Instruction*>(kBoundaryCode.data()), .frameSlots = 1};

/// If the class that a handler names cannot be resolved, that error takes the throwable's place, as on HotSpot.
Instruction* findHandler(Thread& thread, const Frame& frame, Ref& throwable) {
  const Translation& translation = *frame.code->translation;
  std::uint16_t offset = translation.siteOf(frame.at).offset;
  for (const auto& [handler, entry] : translation.handlers) {
    if (offset < handler.start || offset >= handler.end) continue;
    try {
      if (handler.catchType == 0 ||
          throwable->type().isSubclassOf(resolveClass(thread, *frame.code->method->owner, handler.catchType))) {
        return entry;
      }
    } catch (const JavaException& error) {
      throwable = throwableOf(thread, error);
      offset = handler.handler;
    }
  }
  return nullptr;
}

}  // namespace

void Interpreter::call(Thread& thread, const Executable& code, Slot* arguments) {
  if (code.translation != nullptr) {
    thread.push(code, arguments);
  } else {
    callBound(thread, code, arguments);
  }
}

void Interpreter::callBound(Thread& thread, const Executable& code, Slot* arguments) {
  Frame& caller = *thread.stack_.top();
  const Executable* callee = &code;
  while (callee->translation == nullptr) {
    const Executable& bound = *knownExecutableOf(*callee->method);  // it may have been rebound
    const Binding& binding = bound.binding;
    if (binding.shortcut != nullptr && binding.shortcut(thread, arguments, caller.slots[caller.at->a])) {
      ++caller.at;
      return;
    }
    const LocalScope scope(thread);
    thread.push(bound, arguments);
    if (binding.function != nullptr) {
      caller.slots[caller.at->a] = binding.function(thread, bound, arguments);
      thread.stack_.pop();
      thread.budget_.spend(kNativeCallInstructions);
      ++caller.at;
      return;
    }
    callee = binding.forwarder != nullptr ? &executableOf(thread, binding.forwarder(thread, bound, arguments))
                                          : &bytecodeOf(thread, *bound.method);
    thread.stack_.pop();
  }
  thread.push(*callee, arguments);
}

void Interpreter::unwind(Thread& thread, Ref throwable) {
  const LocalScope scope(thread);
  thread.keep(throwable);
  thread.charge(kThrowInstructions);
  for (;; thread.stack_.pop()) {
    Frame& frame = *thread.stack_.top();
    if (frame.code == &kBoundary) {
      frame.slots[0] = Slot::of(throwable);
      frame.at = kBoundary.entry + kThrowingExit;
      return;
    }
    if (frame.code->translation != nullptr) {
      Instruction* handler = findHandler(thread, frame, throwable);
      thread.budget_.burn((frame.at - (handler != nullptr ? handler : frame.code->entry)) * kInstructionBytes);
      if (handler != nullptr) {
        frame.slots[frame.code->translation->firstOperand] = Slot::of(throwable);
        frame.at = handler;
        return;
      }
    }
    Monitors::releaseFrom(thread, &frame);
  }
}

Slot Interpreter::run(Thread& thread, const Executable& code, std::span<const Slot> arguments) {
  Slot result{};
  thread.descend([&] { result = runAtBoundary(thread, code, arguments); });
  const std::string_view descriptor = code.method->descriptor();
  if (descriptor.back() == ';' || descriptor[descriptor.size() - 2] == '[') thread.keep(result.as<Ref>());
  return result;
}

Slot Interpreter::runAtBoundary(Thread& thread, const Executable& code, std::span<const Slot> arguments) {
  Slot* slots = thread.stack_.freeSlots();
  if (!thread.stack_.hasRoomFor(slots + arguments.size())) thread.overflowStack(slots + arguments.size(), code.method);
  Frame& boundary = thread.push(kBoundary, slots);
  // What is no JavaException runs no handler, and leaves from here with all its frames and monitors.
  const ScopeExit leave([&] {
    if (!thread.monitors_.empty()) Monitors::releaseFrom(thread, &boundary);
    thread.stack_.setTop(&boundary + 1);
  });
  // One by one: they were just written so, and a wider load would have to wait for those stores.
  for (std::size_t i = 0; i < arguments.size(); ++i) slots[i].bits = loadValue<std::uint64_t>(&arguments[i].bits);

  std::optional<JavaException> thrown;
  for (bool started = false;;) {
    try {
      if (!std::exchange(started, true)) call(thread, code, slots);
      execute(thread);
      break;
    } catch (const JavaException& error) {
      if (&boundary - thread.stack_.top() <= 1 && thread.stack_.top()->code->translation == nullptr) throw;
      thrown = error;
    }
    const LocalScope scope(thread);
    unwind(thread, throwableOf(thread, *thrown));
    thrown.reset();
  }
  if (boundary.at == kBoundary.entry + kThrowingExit) throwObject(thread, slots[0].as<Ref>());
  return slots[0];
}

Slot invoke(Thread& thread, RuntimeMethod& method, std::span<const Slot> arguments) {
  thread.prepare();
  return Interpreter::run(thread, executableOf(thread, method), arguments);
}

Slot invokeBytecode(Thread& thread, const Executable& self, const Slot* arguments) {
  return Interpreter::run(thread, bytecodeOf(thread, *self.method), {arguments, self.method->argumentSlots()});
}

}  // namespace classload::vm
