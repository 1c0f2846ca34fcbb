#pragma once

#include <classload/jit.hpp>
#include <classload/runtime.hpp>

#include <optional>

#include "jdk/vm_flags.hpp"

namespace classload::cli {

/// HotSpot's -XX: flags, and the -X flags that are short for one. A flag that changes what a program does is heeded or
/// refused. The others tune or log what only HotSpot has, and do nothing.
class HotSpotFlags {
 public:
  /// Takes in `word` if it is such a flag. Throws Error if it is malformed or refused.
  bool accept(const std::string& word);

  /// Sets the limits and the properties that the flags stand for.
  void applyTo(Runtime::Options& options) const;
  /// Whether a flag says how large the heap is to be.
  bool sizesHeap() const;
  /// False after -Xrs.
  bool handlesSignals() const { return !switchOf("ReduceSignalUsage").value_or(false); }
  /// How `run` compiles. Nullopt after -Xint.
  std::optional<jit::Options> compilerOptions() const;
  vm::VmFlags vmFlags() const;
  /// The same for `run`, with the flags that end the process at an error. They call `beforeExit` first.
  vm::VmFlags vmFlagsForProgram(const std::function<void()>& beforeExit) const;

 private:
  enum class Mode { Interpreted, Mixed, Compiled };

  struct Setting {
    /// "+" or "-" for a switch.
    std::string value;
    /// As the user wrote it, for messages.
    std::string word;
  };

  static std::pair<std::string, Setting> parse(const std::string& word);
  void readFlagsFile(const std::string& path);
  /// The heap where no flag gives its size: a share of the memory.
  std::size_t defaultHeapBytes() const;

  const Setting* find(std::string_view name) const;
  std::optional<bool> switchOf(std::string_view name) const;
  /// Throws Error, which calls the value `what`, unless it is within the bounds.
  std::optional<std::uint64_t> sizeOf(std::string_view name, std::string_view what = "value", std::uint64_t least = 0,
                                      std::uint64_t most = UINT64_MAX) const;
  /// Nullopt for a negative number too, which stands for "none".
  std::optional<std::uint64_t> countOf(std::string_view name) const;
  /// For "Max": MaxRAMPercentage, or else what MaxRAMFraction comes to.
  std::optional<double> percentageOf(const std::string& prefix) const;

  /// The last one given for each name.
  std::map<std::string, Setting, std::less<>> settings_;
  Mode mode_ = Mode::Mixed;
};

}  // namespace classload::cli
