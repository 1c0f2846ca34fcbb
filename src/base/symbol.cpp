#include "base/symbol.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr unsigned kShardBits = 4;
constexpr std::size_t kFirstCapacity = 32;

}  // namespace

/// An open-addressed table under its own lock. Cells repeat the hash, so that a probe rarely reads an entry in vain.
class alignas(64) SymbolTable::Shard {
 public:
  Shard() = default;
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;
  ~Shard() {
    for (const Cell& cell : cells_) {
      if (cell.entry != nullptr && !cell.pooled) ::operator delete(cell.entry);
    }
  }

  /// A new entry is permanent if there is a `pool` for it.
  Symbol::Entry* findOrAdd(std::string_view text, std::uint32_t hash, Arena* pool) {
    const bool permanent = pool != nullptr;
    if (count_ * 4 >= cells_.size() * 3) grow();
    std::size_t at = hash & mask();
    for (; cells_[at].entry != nullptr; at = (at + 1) & mask()) {
      if (cells_[at].hash == hash && Symbol(cells_[at].entry) == text) return cells_[at].entry;
    }
    const std::size_t bytes = sizeof(Symbol::Entry) + text.size();
    auto* entry = new (permanent ? pool->allocate(bytes) : ::operator new(bytes))
        Symbol::Entry{hash, static_cast<std::uint32_t>(text.size()), 0, permanent};
    std::copy(text.begin(), text.end(), reinterpret_cast<char*>(entry + 1));
    cells_[at] = {entry, hash, permanent};
    ++count_;
    return entry;
  }

  void remove(Symbol::Entry* entry) {
    std::size_t hole = entry->hash & mask();
    while (cells_[hole].entry != entry) hole = (hole + 1) & mask();
    // Moves back each later cell that a probe would otherwise no longer reach.
    for (std::size_t at = (hole + 1) & mask(); cells_[at].entry != nullptr; at = (at + 1) & mask()) {
      if (((at - cells_[at].hash) & mask()) >= ((at - hole) & mask())) cells_[std::exchange(hole, at)] = cells_[at];
    }
    cells_[hole] = {};
    --count_;
    ::operator delete(entry);
  }

  std::size_t size() const { return count_; }
  SpinLock& lock() const { return lock_; }

 private:
  struct Cell {
    Symbol::Entry* entry = nullptr;
    std::uint32_t hash = 0;
    bool pooled = false;
  };

  std::size_t mask() const { return cells_.size() - 1; }

  void grow() {
    const std::vector<Cell> old = std::exchange(cells_, std::vector<Cell>(std::max(kFirstCapacity, cells_.size() * 2)));
    for (const Cell& cell : old) {
      if (cell.entry == nullptr) continue;
      std::size_t at = cell.hash & mask();
      while (cells_[at].entry != nullptr) at = (at + 1) & mask();
      cells_[at] = cell;
    }
  }

  mutable SpinLock lock_;
  std::vector<Cell> cells_;
  std::size_t count_ = 0;
};

SymbolTable::SymbolTable() : shards_(std::size_t{1} << kShardBits) {}
SymbolTable::~SymbolTable() = default;

SymbolTable::Shard& SymbolTable::shardFor(std::uint32_t hash) { return shards_[hash >> (32 - kShardBits)]; }

std::size_t SymbolTable::size() const {
  std::size_t total = 0;
  for (const Shard& shard : shards_) {
    const std::lock_guard guard(shard.lock());
    total += shard.size();
  }
  return total;
}

SymbolScope::~SymbolScope() {
  for (Symbol::Entry* entry : held_) {
    if (entry == nullptr) continue;
    SymbolTable::Shard& shard = table_.shardFor(entry->hash);
    const std::lock_guard guard(shard.lock());
    if (--entry->holders == 0 && !entry->permanent) shard.remove(entry);
  }
}

Symbol SymbolScope::intern(std::string_view text) {
  const auto hash = static_cast<std::uint32_t>(hashText(text));
  SymbolTable::Shard& shard = table_.shardFor(hash);
  const std::lock_guard guard(shard.lock());
  Symbol::Entry* entry = shard.findOrAdd(text, hash, permanent_ ? &table_.pool_ : nullptr);
  if (!entry->permanent) {
    if (permanent_) {
      entry->permanent = true;
    } else if (hold(entry)) {
      ++entry->holders;
    }
  }
  return Symbol(entry);
}

bool SymbolScope::hold(Symbol::Entry* entry) {
  const auto placeOf = [this](Symbol::Entry* wanted) -> Symbol::Entry*& {
    std::size_t at = Symbol(wanted).hash() & (held_.size() - 1);
    while (held_[at] != nullptr && held_[at] != wanted) at = (at + 1) & (held_.size() - 1);
    return held_[at];
  };
  const std::lock_guard guard(lock_);
  if (heldCount_ * 2 >= held_.size()) {
    const auto old = std::exchange(held_, std::vector<Symbol::Entry*>(std::max(kFirstCapacity, held_.size() * 2)));
    for (Symbol::Entry* kept : old) {
      if (kept != nullptr) placeOf(kept) = kept;
    }
  }
  if (std::exchange(placeOf(entry), entry) != nullptr) return false;
  ++heldCount_;
  return true;
}

}  // namespace classload::vm
