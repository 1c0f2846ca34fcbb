#pragma once

#include <classload/export.hpp>
#include <classload/runtime.hpp>

#include <cstddef>
#include <memory>
#include <string>

/// A compiler from bytecode to machine code, for Java code that runs for long. Link `classload::jit`.
namespace classload::jit {

/// How to compile.
struct Options {
  /// While a Runtime's compiled code and its tables take this much memory, it compiles no further method. The last one
  /// may pass the limit. Unloading gives the memory back.
  std::size_t codeBytes = std::size_t{256} << 20;
  /// Whether to add each compiled method to `/tmp/perf-PID.map`, where Linux's `perf` looks for names.
  bool writePerfMap = false;
  /// Whether to compile each method at its first call, and not only the hot ones. That is slow, and serves tests.
  bool compileEverything = false;
};

/// Has a Runtime compile its hot methods: add it to `Runtime::Options::extensions`. Where that is not possible, the
/// Runtime interprets them, and status() says why. Any number of Runtimes may share the result. A Runtime that is given
/// two of these throws Error.
CLASSLOAD_API std::shared_ptr<const Extension> extension(const Options& options = {});

/// How a Runtime executes code.
struct Status {
  bool isCompiling = false;   ///< false if it only interprets
  std::string whyNot{};       ///< the reason, if it only interprets
  std::size_t methods = 0;    ///< how many loaded methods have compiled code now
  std::size_t codeBytes = 0;  ///< what counts against Options::codeBytes now
};

/// Any thread may call it, for any Runtime.
CLASSLOAD_API Status status(const Runtime& runtime);

}  // namespace classload::jit
