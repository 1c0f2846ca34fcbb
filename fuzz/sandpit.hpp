#pragma once

#include <classload/classload.hpp>

#include <cstdint>
#include <span>

namespace classload::fuzz {

using Input = std::span<const std::uint8_t>;

/// A copy with a heap block of its own, so that a read past its end shows.
inline Bytes copyOf(Input input) { return std::vector<std::uint8_t>(input.begin(), input.end()); }

/// Defines whatever it is given.
class DefiningLoader final : public ClassLoader {
 public:
  explicit DefiningLoader(std::shared_ptr<ClassLoader> parent) : ClassLoader("fuzzed", std::move(parent)) {}
  Class define(const Bytes& classFile) { return defineClass("", classFile); }
};

/// Gives each input a loader of its own, below the classes that the seeds refer to. A Runtime serves many inputs, as
/// starting the JDK for each would take most of the time.
class Sandpit {
 public:
  explicit Sandpit(std::vector<std::shared_ptr<const Extension>> extensions = {})
      : extensions_(std::move(extensions)) {}

  /// The system loader of the Runtime for the next input.
  std::shared_ptr<ClassLoader> nextParent() {
    constexpr int kInputsPerRuntime = 5000;
    constexpr int kInputsPerCollection = 200;
    if (inputs_++ % kInputsPerRuntime == 0) {
      runtime_.emplace(Runtime::Options{
          .classPath = {"driver.jar", "neighbours"},
          .limits = {.heapBytes = 32 << 20,
                     .stackBytes = 64 << 10,
                     .threads = 4,
                     .instructions = 20'000,
                     .callTime = std::chrono::milliseconds(50)},
          .extensions = extensions_,
      });
    } else if (inputs_ % kInputsPerCollection == 0) {
      runtime_->cancel();
      runtime_->collect();
    }
    return runtime_->systemLoader();
  }

 private:
  std::vector<std::shared_ptr<const Extension>> extensions_;
  std::optional<Runtime> runtime_;
  int inputs_ = 0;
};

}  // namespace classload::fuzz
