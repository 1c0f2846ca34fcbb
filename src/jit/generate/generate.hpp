#pragma once

#include <optional>

#include "jit/code_memory.hpp"
#include "jit/compiled_method.hpp"
#include "jit/conventions.hpp"

namespace classload::vm::jit {

/// What to compile, and with what.
struct Job {
  /// It is only used to look up what has been resolved already.
  Thread& thread;
  const Offsets& offsets;
  CodeMemory& memory;
  Compilation& compilation;
  /// Gives a method that the code will call some Executable::machineCode.
  FunctionRef<void(const Executable&)> prepareForCalls;
};

/// Writes the machine code for the job's entry point. Returns the offset at which it is entered, or nullopt for a
/// method that has subroutines or is too large. It loads no class, runs no Java code and lets no collection run.
std::optional<std::size_t> generate(const Job& job, Assembler& out);

}  // namespace classload::vm::jit
