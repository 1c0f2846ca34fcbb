#include "jit/code_memory.hpp"

#include <algorithm>

namespace classload::vm::jit {
namespace {

/// Adding code copies what is there, so this is small. But each takes one of the process's mappings, which are limited.
constexpr std::size_t kChunkBytes = std::size_t{32} << 10;

}  // namespace

CodeMemory& CodeMemory::of(ClassSpace& space, const std::shared_ptr<CodeTotals>& totals) {
  return space.machineCode.getOrMake<CodeMemory>(
      [&]() -> CodeMemory& { return space.arena().make<CodeMemory>(space, totals); });
}

CodeMemory::~CodeMemory() {
  totals_->methods -= methods_;
  totals_->bytes -= bytes_;
}

const std::byte* CodeMemory::add(std::span<const std::byte> code) {
  if (pages_.empty() || pages_.back().bytesLeft() < code.size()) {
    os::CodePages more = os::CodePages::reserve(std::max(kChunkBytes, code.size()));
    if (more.bytesLeft() == 0) return nullptr;
    // All of it counts at once, so that the limit on bytes bounds the mappings too.
    countBytes(pages_.emplace_back(std::move(more)).bytesLeft());
  }
  return pages_.back().add(code);
}

void CodeMemory::countMethod() {
  ++methods_;
  ++totals_->methods;
}

void CodeMemory::countBytes(std::size_t bytes) {
  bytes_ += bytes;
  totals_->bytes.fetch_add(bytes, std::memory_order_relaxed);
}

void CodeMemory::keep(Ref object) {
  if (kept_.contains(object)) return;
  space_.retain(object);
  kept_.insert(object);
}

}  // namespace classload::vm::jit
