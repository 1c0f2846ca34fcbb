#include "interp/interpreter.hpp"

#include "base/scope_exit.hpp"
#include "interp/translation.hpp"
#include "runtime/faults.hpp"
#include "runtime/monitors.hpp"
#include "runtime/stopper.hpp"
#include "runtime/throwables.hpp"
#include "runtime/unwinding.hpp"

namespace classload::vm {
namespace {

/// The code of a boundary frame, where C++ calls Java: one call, and then Leave, which returns from the loop.
constexpr std::array<Instruction, 2> kBoundaryCode{{{Op::CallStatic}, {Op::Leave}}};
// The loop writes only to Link instructions.
constinit const Executable kBoundary{.entry{const_cast<Instruction*>(kBoundaryCode.data())}, .frameSlots = 1};

}  // namespace

// An exception burns fuel as a jump or a return would.
void Translation::enterHandler(Thread& thread, Frame& frame, std::size_t index, Ref throwable) const {
  Instruction* entry = &code[handlerStarts[index]];
  thread.budget().burn((instructionAt(frame) - entry) * kInstructionBytes);
  frame.slots[firstOperand] = Slot::of(throwable);
  frame.position = entry;
}

void Translation::abandon(Thread& thread, const Frame& frame) const {
  thread.budget().burn((instructionAt(frame) - code.data()) * kInstructionBytes);
}

const Executable& Interpreter::prepare(RuntimeMethod& method) {
  const Executable& code = translate(method, compiler_ != nullptr);
  if (compiler_ != nullptr) compiler_->notePrepared(code);
  return code;
}

// With no entry, the loop leaves the call to Interpreter::call().
void Interpreter::guardEntry(const Executable& code) {
  code.entry = nullptr;
  if (compiler_ != nullptr) compiler_->discard(code);
}

void Interpreter::poll(Thread& thread, Poll where) {
  thread.poll(where);
  if (Compiler* compiler = of(thread.world()).compiler_) compiler->sample(thread, where);
}

void Interpreter::call(Thread& thread, const Executable& code, Slot* arguments) {
  Frame& caller = *thread.stack().top();
  const Executable* bytecode =
      code.body != nullptr ? &code : callBinding(thread, code, arguments, caller.slots[instructionOf(caller)->a]);
  if (bytecode != nullptr) {
    if (thread.hasRoomFor(arguments + bytecode->frameSlots, bytecode->method)) [[likely]] {
      Frame& callee = thread.stack().push(*bytecode, arguments);
      if (callee.position == nullptr) [[unlikely]] {
        callee.position = const_cast<Instruction*>(translationOf(*bytecode).code.data());
        thread.stopper().atEntryOfEndedCode();
      }
      return;
    }
    fault::stackOverflow(thread);
  }
  if (thread.hasPendingException()) {
    unwind(thread);
  } else {
    if (thread.isStopping()) [[unlikely]] {
      thread.stopper().afterNative();
    }
    caller.position = instructionOf(caller) + 1;
  }
}

void Interpreter::unwind(Thread& thread) {
  if (!unwindToHandler(thread)) thread.stack().top()->position = static_cast<Instruction*>(kBoundary.entry.load()) + 1;
}

Slot Interpreter::run(Thread& thread, const Executable& code, std::span<const Slot> arguments) {
  Slot result{};
  thread.descend([&] { result = runAtBoundary(thread, code, arguments); });
  return result;
}

Slot Interpreter::runAtBoundary(Thread& thread, const Executable& code, std::span<const Slot> arguments) {
  JavaStack& stack = thread.stack();
  Slot* slots = stack.freeSlots();
  thread.requireRoomFor(slots + arguments.size(), code.method);
  Frame& boundary = thread.pushFrame(kBoundary, slots);
  // When the Runtime closes or the program halts, no handler runs. This pops the frames and releases their monitors.
  const ScopeExit leave([&] {
    if (thread.holdsMonitors()) Monitors::releaseFrom(thread, &boundary);
    stack.setTop(&boundary + 1);
  });
  // Copy slot by slot. The caller has just stored them that way, and a wider load would stall on those stores.
  for (std::size_t i = 0; i < arguments.size(); ++i) slots[i].bits = loadValue<std::uint64_t>(&arguments[i].bits);

  // A JavaException comes from C++ code that an instruction needed, such as the linker or a native method. Any other
  // exception is a soft stop.
  const auto hasNoBytecodeFrames = [&] { return &boundary - stack.top() <= 1 && stack.top()->code->body == nullptr; };
  std::optional<JavaException> thrown;
  for (bool started = false;;) {
    try {
      if (!std::exchange(started, true)) [[likely]] {
        call(thread, code, slots);
      } else {
        if (thrown) setPending(thread, *thrown);
        thrown.reset();
        unwind(thread);
      }
      execute(thread);
      return thread.hasPendingException() ? Slot{} : slots[0];
    } catch (const JavaException& error) {
      if (hasNoBytecodeFrames() || thrown) throw;
      thrown = error;
    } catch (...) {
      thrown.reset();
      if (hasNoBytecodeFrames() || !thread.stopper().soften(std::current_exception())) throw;
    }
  }
}

}  // namespace classload::vm
