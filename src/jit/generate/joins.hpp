#pragma once

#include "interp/translation.hpp"
#include "jit/generate/registers.hpp"

// Chooses where values are at a place that several paths lead to.
namespace classload::vm::jit {

/// What holds on all `paths`. Values stay where the first has them, as far as that is possible.
FrameState join(std::span<const FrameState* const> paths, Registers& registers);

/// The instructions from a loop's head to its last jump back there, in a method whose slots start at `base`.
struct LoopBody {
  const Translation& translation;
  std::size_t begin;
  std::size_t end;
  std::size_t base;
};

/// The state at the head of a loop that is entered with `entry`. The slots that the body uses most are in registers.
/// If it `keepsFacts`, the slots that the body does not write keep their ids and all that is known of them.
FrameState stateAtLoopHead(const FrameState& entry, const LoopBody& body, bool keepsFacts, Registers& registers);

/// Whether `path` can jump to a loop's `head`. Ids from `firstOwnId` on were made for that head.
bool fitsLoopHead(const FrameState& path, const FrameState& head, std::uint32_t firstOwnId);

}  // namespace classload::vm::jit
