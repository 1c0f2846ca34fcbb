#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.hpp"

// What the contract checks for loaders and for sources share.
namespace classload::vm {

/// Collects one sentence for each rule that is broken.
class BrokenRules {
 public:
  /// `trial` throws to say how `rule` is broken, and so does anything that the subject throws.
  void check(std::string_view rule, FunctionRef<void()> trial);
  const std::vector<std::string>& sentences() const { return sentences_; }

 private:
  std::vector<std::string> sentences_;
};

/// Runs `step`, and puts `what` it was doing before the text of anything that it throws.
void attempt(std::string_view what, FunctionRef<void()> step);

/// A name in quotes, made short and printable.
std::string quoted(std::string_view name);

inline constexpr std::size_t kContractThreads = 8;

/// Runs `work` on kContractThreads threads that start together, and rethrows the first thing that one of them throws.
void onManyThreads(FunctionRef<void(std::size_t thread)> work);

}  // namespace classload::vm
