#pragma once

#include <classload/jit.hpp>

#include <mutex>

#include "interp/compiler.hpp"
#include "jit/code_memory.hpp"
#include "jit/compiled_method.hpp"
#include "jit/stubs.hpp"

namespace classload::vm::jit {

/// Decides what is compiled and when, and installs the code.
///
/// A method is compiled once the interpreter has spent about as long on it as compiling takes. The thread that finds it
/// hot compiles it, unless another is compiling. It neither waits nor collects meanwhile.
class JitCompiler final : public Compiler {
 public:
  explicit JitCompiler(const classload::jit::Options& options) : options_(options) {}

  void notePrepared(const Executable& code) override;
  void sample(Thread& thread, Poll where) override;
  Op run(Thread& thread) override;
  void discard(const Executable& code) override;

  classload::jit::Status status() const;

  /// Compiled code calls `code`. Gives its machine code, or null if the interpreter has to run it.
  const std::byte* codeToCall(Thread& thread, const Executable& code);
  /// Makes sure that `code` has some Executable::machineCode.
  void prepareForCalls(const Executable& code) const;
  /// `compilation` has met an instruction or a receiver that it was not compiled for.
  void noteMiss(Thread& thread, Compilation& compilation);

 private:
  bool warm(Thread& thread, const Executable& code, std::uint32_t heat);
  void sampleLoop(Thread& thread, const Executable& code, Instruction& head);
  const std::byte* codeAt(Thread& thread, Frame& frame);
  void tryToCompile(Thread& thread, EntryPoint& entry);
  // These need the lock.
  void compile(Thread& thread, EntryPoint& entry);
  void install(EntryPoint& entry, const std::byte* code);

  const classload::jit::Options options_;
  const std::shared_ptr<CodeTotals> totals_ = std::make_shared<CodeTotals>();
  std::atomic<std::uint32_t> samples_{0};

  std::mutex mutex_;
  // They are made with the first code, and do not change afterwards.
  std::optional<Offsets> offsets_;
  std::optional<Stubs> stubs_;
  os::CodePages stubPages_;
};

}  // namespace classload::vm::jit
