#include "jit/jit_compiler.hpp"

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "jit/activation.hpp"
#include "jit/generate/generate.hpp"

namespace classload::vm::jit {
namespace {

// Heat is time that compiling would have saved, in units of about 100 ns.
constexpr std::uint32_t kHot = 1200;
constexpr std::uint32_t kHeatOfSample = 400;
constexpr std::uint32_t kHeatOfCallFromCompiledCode = 4;
constexpr std::uint32_t kHeatOfCallToCompiledCode = 1;
/// A Runtime that is done after about 10 ms of interpreting compiles nothing.
constexpr std::uint32_t kSamplesOfWarmUp = 300;
/// A loop is entered in the middle after so many samples at its head, once its method has been compiled.
constexpr std::uint8_t kSamplesOfHotLoop = 2;
/// The misses that are worth compiling again. Each time it takes twice as many, so that code settles.
constexpr std::int32_t kMisses = 40;
constexpr std::uint8_t kMostTimesCompiled = 16;

/// The entry of each method whose start is compiled.
constexpr Instruction kEnter{Op::Enter};

std::string nameForPerf(const EntryPoint& entry) {
  const RuntimeMethod& method = *entry.method->method;
  return concat(method.owner->binaryName(), '.', modifiedToUtf8(method.name()),
                entry.loopHead != nullptr ? " (loop)" : "");
}

bool hasEnded(const Executable& code) { return code.entry.load(std::memory_order_relaxed) == nullptr; }

EntryPoint* findLoop(const CompiledMethod& method, const Instruction* head) {
  EntryPoint* loop = method.loops.load(std::memory_order_acquire);
  while (loop != nullptr && loop->loopHead != head) loop = loop->nextLoop;
  return loop;
}

}  // namespace

void JitCompiler::notePrepared(const Executable& code) {
  if (options_.compileEverything) code.entry = const_cast<Instruction*>(&kEnter);
}

void JitCompiler::discard(const Executable& code) {
  if (code.machineCode.load() != nullptr) code.machineCode = stubs_->callSlowly;
}

classload::jit::Status JitCompiler::status() const {
  return {.isCompiling = true, .methods = totals_->methods, .codeBytes = totals_->bytes};
}

/// Returns whether it was hot before. Threads that race lose some heat, which does no harm.
bool JitCompiler::warm(Thread& thread, const Executable& code, std::uint32_t heat) {
  std::atomic<std::uint32_t>& total = translationOf(code).heat;
  const std::uint32_t before = total.load(std::memory_order_relaxed);
  if (before < kHot) total.store(before + heat, std::memory_order_relaxed);
  if (before + heat < kHot && !options_.compileEverything) return false;
  EntryPoint& start = compiledMethodOf(code).start;
  if (start.code.load(std::memory_order_acquire) != nullptr) return true;
  tryToCompile(thread, start);
  return false;
}

void JitCompiler::sample(Thread& thread, Poll where) {
  if (thread.isStopping()) return;
  if (samples_.load(std::memory_order_relaxed) < kSamplesOfWarmUp && !options_.compileEverything) {
    samples_.fetch_add(1, std::memory_order_relaxed);
    return;
  }
  const Frame& frame = *thread.stack().top();
  const bool isCompiled = warm(thread, *frame.code, kHeatOfSample);
  if (isCompiled && where == Poll::Loop) sampleLoop(thread, *frame.code, *instructionOf(frame));
}

void JitCompiler::sampleLoop(Thread& thread, const Executable& code, Instruction& head) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || head.currentOp() == Op::Link || head.currentOp() == Op::Enter) return;
  CompiledMethod& method = compiledMethodOf(code);
  EntryPoint* loop = findLoop(method, &head);
  if (loop == nullptr) {
    loop = &CodeMemory::of(*code.method->owner->space, totals_).make<EntryPoint>();
    loop->method = &code;
    loop->loopHead = &head;
    loop->nextLoop = method.loops.load();
    method.loops = loop;
  }
  if (loop->timesSampled < kSamplesOfHotLoop) ++loop->timesSampled;
  if (loop->timesSampled == kSamplesOfHotLoop || options_.compileEverything) compile(thread, *loop);
}

const std::byte* JitCompiler::codeToCall(Thread& thread, const Executable& code) {
  if (hasEnded(code)) return nullptr;
  warm(thread, code, kHeatOfCallFromCompiledCode);
  const CompiledMethod* method = knownCompiledMethodOf(code);
  return method != nullptr ? method->start.code.load(std::memory_order_acquire) : nullptr;
}

void JitCompiler::prepareForCalls(const Executable& code) const {
  const void* none = nullptr;
  if (code.machineCode.load(std::memory_order_relaxed) != none) return;
  code.machineCode.compare_exchange_strong(
      none, code.binding.shortcut != nullptr ? stubs_->callShortcut : stubs_->callSlowly);
}

void JitCompiler::noteMiss(Thread& thread, Compilation& compilation) {
  const std::int32_t left = compilation.missesLeft.load(std::memory_order_relaxed);
  if (left > 1) return compilation.missesLeft.store(left - 1, std::memory_order_relaxed);
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && compilation.entry->code == compilation.code) compile(thread, *compilation.entry);
}

/// For a frame at an Enter. It leaves the frame at the real instruction.
const std::byte* JitCompiler::codeAt(Thread& thread, Frame& frame) {
  const Executable& code = *frame.code;
  if (frame.position != &kEnter) {
    // Compiled code may jump back and hand the frame over, and the interpreter come here without a jump. Neither has
    // polled then, so the interpreter goes on to a place where it does.
    if (thread.budget().fuel() < 0) return nullptr;
    return findLoop(compiledMethodOf(code), instructionOf(frame))->code.load(std::memory_order_acquire);
  }
  frame.position = translationOf(code).code.data();
  EntryPoint& start = compiledMethodOf(code).start;
  if (start.code.load(std::memory_order_relaxed) == nullptr) tryToCompile(thread, start);
  const Frame& caller = (&frame)[1];
  if (caller.code->body != nullptr && translationOf(*caller.code).heat.load(std::memory_order_relaxed) < kHot) {
    warm(thread, *caller.code, kHeatOfCallToCompiledCode);
  }
  return start.code.load(std::memory_order_acquire);
}

Op JitCompiler::run(Thread& thread) {
  Frame& frame = *thread.stack().top();
  const Instruction& at = *instructionOf(frame);
  if (at.currentOp() == Op::Resume) {
    const auto& point = *static_cast<const CallPoint*>(at.operand.address);
    if (Activation::isPossible(thread)) return Activation(*this, *stubs_, thread).resume(point);
    frame.position = point.at + 1;
  } else if (const std::byte* code = codeAt(thread, frame); code != nullptr && Activation::isPossible(thread)) {
    return Activation(*this, *stubs_, thread).enter(code);
  }
  return translationOf(*frame.code).opOf(instructionOf(frame));
}

void JitCompiler::tryToCompile(Thread& thread, EntryPoint& entry) {
  if (entry.isRefused.load(std::memory_order_relaxed)) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && entry.code == nullptr) compile(thread, entry);
}

void JitCompiler::compile(Thread& thread, EntryPoint& entry) try {
  if (entry.isRefused || hasEnded(*entry.method) || totals_->bytes >= options_.codeBytes) return;
  entry.isRefused = true;  // unless all goes well
  if (!stubs_) stubs_ = makeStubs(offsets_.emplace(thread), stubPages_, options_.writePerfMap);
  if (!stubs_) return;

  CodeMemory& memory = CodeMemory::of(*entry.method->method->owner->space, totals_);
  auto& compilation = memory.make<Compilation>();
  compilation.entry = &entry;
  compilation.missesLeft = (options_.compileEverything ? 1 : kMisses) << entry.timesCompiled;
  const auto prepare = [&](const Executable& callee) { prepareForCalls(callee); };
  Assembler out;
  const std::optional<std::size_t> entryOffset = generate({thread, *offsets_, memory, compilation, prepare}, out);
  const std::span<const std::byte> code = entryOffset ? out.finish() : std::span<const std::byte>();
  if (code.empty() || (compilation.base = memory.add(code)) == nullptr) return;
  compilation.code = compilation.base + *entryOffset;

  if (entry.timesCompiled == 0 && entry.loopHead == nullptr) memory.countMethod();
  entry.isRefused = ++entry.timesCompiled == kMostTimesCompiled;
  install(entry, compilation.code);
  if (options_.writePerfMap) os::nameCodeForPerf({compilation.base, code.size()}, nameForPerf(entry));
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the program goes on without this code
}

void JitCompiler::install(EntryPoint& entry, const std::byte* code) {
  entry.code = code;
  const Executable& method = *entry.method;
  if (entry.loopHead == nullptr) {
    method.machineCode = code;
    method.entry = const_cast<Instruction*>(&kEnter);
    return;
  }
  Translation& translation = translationOf(method);
  const std::lock_guard guard(translation.linkLock);
  const Op replaced = entry.loopHead->currentOp();
  if (replaced == Op::Enter) return;
  translation.linkedOps[entry.loopHead - translation.code.data()] = replaced;
  entry.loopHead->publish(Op::Enter);
}

}  // namespace classload::vm::jit
