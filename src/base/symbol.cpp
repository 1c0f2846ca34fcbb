#include "base/symbol.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kFirstCells = 256;
/// Up to here the table grows fourfold, since moving its cells costs more than their memory does.
constexpr std::size_t kManyCells = std::size_t{1} << 18;
constexpr std::size_t kFirstHeld = 32;

std::uint32_t hashOfSymbol(std::string_view text) { return static_cast<std::uint32_t>(hashText(text)); }

/// The size of an entry, whose head takes one word.
std::size_t wordsOfEntry(std::size_t textBytes) { return 1 + (textBytes + 7) / 8; }

}  // namespace

SymbolTable::SymbolTable() : cells_(kFirstCells) {}

SymbolTable::~SymbolTable() {
  for (const Cell& cell : cells_) {
    if (cell.entry != nullptr && !cell.pooled) ::operator delete(cell.entry);
  }
}

std::size_t SymbolTable::size() const {
  const std::lock_guard guard(lock_);
  return count_;
}

Symbol::Entry* SymbolTable::findOrAdd(std::string_view text, std::uint32_t hash, bool likelyPermanent) {
  if (count_ * 4 >= cells_.size() * 3) grow();
  std::size_t at = hash & mask();
  for (; cells_[at].entry != nullptr; at = (at + 1) & mask()) {
    if (cells_[at].hash == hash && Symbol(cells_[at].entry) == text) return cells_[at].entry;
  }
  const std::size_t words = wordsOfEntry(text.size());
  const bool pooled = likelyPermanent && words <= kMostPooledWords;
  auto* entry = new (pooled ? takeFromPool(words) : ::operator new(sizeof(Symbol::Entry) + text.size()))
      Symbol::Entry{static_cast<std::uint32_t>(text.size()), 0};
  std::copy(text.begin(), text.end(), reinterpret_cast<char*>(entry + 1));
  cells_[at] = {entry, hash, pooled};
  ++count_;
  return entry;
}

void* SymbolTable::takeFromPool(std::size_t words) {
  static_assert(sizeof(Symbol::Entry) == 8 && sizeof(FreeEntry) <= 8);
  FreeEntry*& first = freeByWords_[words];
  return first != nullptr ? std::exchange(first, first->next) : pool_.allocate(words * 8);
}

void SymbolTable::release(Symbol::Entry* entry) {
  if (entry->holders != Symbol::Entry::kPermanent && --entry->holders == 0) remove(entry);
}

void SymbolTable::remove(Symbol::Entry* entry) {
  std::size_t hole = hashOfSymbol(Symbol(entry)) & mask();
  while (cells_[hole].entry != entry) hole = (hole + 1) & mask();
  const bool pooled = cells_[hole].pooled;
  // Moves back each later cell that a probe would otherwise no longer reach.
  for (std::size_t at = (hole + 1) & mask(); cells_[at].entry != nullptr; at = (at + 1) & mask()) {
    if (((at - cells_[at].hash) & mask()) >= ((at - hole) & mask())) cells_[std::exchange(hole, at)] = cells_[at];
  }
  cells_[hole] = {};
  --count_;
  if (!pooled) return ::operator delete(entry);
  FreeEntry*& first = freeByWords_[wordsOfEntry(entry->length)];
  first = new (entry) FreeEntry{first};
}

void SymbolTable::grow() {
  const std::vector<Cell> old =
      std::exchange(cells_, std::vector<Cell>(cells_.size() * (cells_.size() < kManyCells ? 4 : 2)));
  for (const Cell& cell : old) {
    if (cell.entry == nullptr) continue;
    std::size_t at = cell.hash & mask();
    while (cells_[at].entry != nullptr) at = (at + 1) & mask();
    cells_[at] = cell;
  }
}

SymbolScope::~SymbolScope() {
  for (Symbol::Entry* entry : held_) {
    if (entry == nullptr) continue;
    const std::lock_guard guard(table_.lock_);
    table_.release(entry);
  }
}

void SymbolScope::commit() {
  const std::lock_guard guard(table_.lock_);
  for (; !held_.empty(); held_.pop_back()) {
    keeper_->keep(held_.back());
    table_.release(held_.back());
  }
}

Symbol SymbolScope::intern(std::string_view text) {
  Symbol symbol;
  intern({&text, 1}, {&symbol, 1});
  return symbol;
}

void SymbolScope::intern(std::span<const std::string_view> texts, std::span<Symbol> symbols) {
  if (texts.size() > kBatch) throw std::length_error("too many symbols for one batch");
  std::array<std::uint32_t, kBatch> hashes;
  std::transform(texts.begin(), texts.end(), hashes.begin(), hashOfSymbol);
  if (keeper_ != nullptr && held_.size() + texts.size() > held_.capacity()) held_.reserve(2 * held_.size() + kBatch);
  const std::lock_guard guard(table_.lock_);
  // GCC drops the call of a function that only prefetches, so these loops cannot have one of their own.
  const auto cellAt = [&](std::size_t place) { return &table_.cells_[place & table_.mask()]; };
  for (std::size_t at = 0; at < texts.size(); ++at) __builtin_prefetch(cellAt(hashes[at]));
  for (std::size_t at = 0; at < texts.size(); ++at) {
    const std::size_t hash = hashes[at];
    __builtin_prefetch(cellAt(hash + (cellAt(hash)->hash != hash ? 1 : 0))->entry);
  }
  for (std::size_t at = 0; at < texts.size(); ++at) {
    Symbol::Entry* entry = table_.findOrAdd(texts[at], hashes[at], permanent_);
    if (keeper_ == nullptr) {
      keep(entry);
    } else if (entry->holders != Symbol::Entry::kPermanent) {
      held_.push_back(entry);
      ++entry->holders;
    }
    symbols[at] = Symbol(entry);
  }
}

void SymbolScope::keep(Symbol::Entry* entry) {
  if (permanent_) {
    entry->holders = Symbol::Entry::kPermanent;
  } else if (entry->holders != Symbol::Entry::kPermanent && hold(entry)) {
    ++entry->holders;
  }
}

bool SymbolScope::hold(Symbol::Entry* entry) {
  const auto placeOf = [this](Symbol::Entry* wanted) -> Symbol::Entry*& {
    std::size_t at = Symbol(wanted).hash() & (held_.size() - 1);
    while (held_[at] != nullptr && held_[at] != wanted) at = (at + 1) & (held_.size() - 1);
    return held_[at];
  };
  if (heldCount_ * 2 >= held_.size()) {
    const auto old = std::exchange(held_, std::vector<Symbol::Entry*>(std::max(kFirstHeld, held_.size() * 2)));
    for (Symbol::Entry* kept : old) {
      if (kept != nullptr) placeOf(kept) = kept;
    }
  }
  if (std::exchange(placeOf(entry), entry) != nullptr) return false;
  ++heldCount_;
  return true;
}

}  // namespace classload::vm
