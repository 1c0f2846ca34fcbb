#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "verify/fault.hpp"

namespace classload::vm::verify {

/// The subroutines that are under way at an instruction, outermost first, each with the locals that it has used so
/// far (JVMS 4.10.2.5). A chain never changes: each operation gives the same one back, or a new one.
class Subroutines {
 public:
  enum class Chain : std::uint32_t { Empty };

  explicit Subroutines(Budget& budget) : budget_(budget) {}

  /// Forgets all chains.
  void reset(std::size_t maxLocals);

  /// How many calls come before that of the subroutine at `entry`; nullopt if it is not under way.
  std::optional<std::size_t> depthOf(Chain chain, std::size_t entry) const;
  bool hasUsed(Chain chain, std::size_t depth, std::size_t local) const;

  Chain enter(Chain chain, std::size_t entry);
  /// Keeps the first `depth` calls.
  Chain leave(Chain chain, std::size_t depth);
  Chain use(Chain chain, std::size_t local);
  /// The calls that are under way on both paths, with the locals that either has used.
  Chain merge(Chain known, Chain other);

 private:
  struct Call {
    std::size_t entry;
    std::vector<std::uint64_t> used;  // a bit for each local

    bool operator==(const Call&) const = default;
  };
  using Calls = std::vector<Call>;

  const Calls& callsOf(Chain chain) const;
  Chain keep(Calls calls);

  Budget& budget_;
  std::size_t words_ = 0;
  Calls none_;
  std::vector<Calls> chains_;
};

}  // namespace classload::vm::verify
