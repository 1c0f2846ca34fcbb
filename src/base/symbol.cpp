#include "base/symbol.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <new>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kFirstCells = 256;
/// Up to here the table grows fourfold, since moving its cells costs more than their memory does.
constexpr std::size_t kManyCells = std::size_t{1} << 18;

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

Symbol::Entry* SymbolTable::findOrAdd(std::string_view text, std::uint32_t hash) {
  if (count_ * 4 >= cells_.size() * 3) grow();
  std::size_t at = hash & mask();
  for (; cells_[at].entry != nullptr; at = (at + 1) & mask()) {
    if (cells_[at].hash == hash && Symbol(cells_[at].entry) == text) return cells_[at].entry;
  }
  const std::size_t words = wordsOfEntry(text.size());
  void* pooled = words <= kMostPooledWords ? takeFromPool(words) : nullptr;
  auto* entry = new (pooled != nullptr ? pooled : ::operator new(sizeof(Symbol::Entry) + text.size()))
      Symbol::Entry{static_cast<std::uint32_t>(text.size()), 0};
  std::copy(text.begin(), text.end(), reinterpret_cast<char*>(entry + 1));
  cells_[at] = {entry, hash, pooled != nullptr};
  ++count_;
  return entry;
}

void* SymbolTable::takeFromPool(std::size_t words) {
  static_assert(sizeof(Symbol::Entry) == 8 && sizeof(FreeEntry) <= 8);
  FreeEntry*& first = freeByWords_[words];
  if (first != nullptr) return std::exchange(first, first->next);
  if (pooledBytes_ >= kMostPooledBytes) return nullptr;
  pooledBytes_ += words * 8;
  return pool_.allocate(words * 8);
}

void SymbolTable::release(Symbol::Entry* entry) {
  if (--entry->holders == 0) remove(entry);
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

void SymbolTable::grow() { moveTo(Cells(cells_.size() * (cells_.size() < kManyCells ? 4 : 2))); }

void SymbolTable::shrinkIfSparse() noexcept {
  if (cells_.size() <= kManyCells || count_ * 16 >= cells_.size()) return;
  try {
    moveTo(Cells(cells_.size() / 2));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the table works as well at its present size
  }
}

void SymbolTable::moveTo(Cells cells) noexcept {
  const Cells old = std::exchange(cells_, std::move(cells));
  for (const Cell& cell : old) {
    if (cell.entry == nullptr) continue;
    std::size_t at = cell.hash & mask();
    while (cells_[at].entry != nullptr) at = (at + 1) & mask();
    cells_[at] = cell;
  }
}

SymbolScope::~SymbolScope() {
  if (held_.empty()) return;
  SymbolCounter counter(table_);
  for (Symbol::Entry* entry : held_) counter.release(Symbol(entry));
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
  const std::lock_guard guard(table_.lock_);
  if (held_.size() + texts.size() > held_.capacity()) held_.reserve(2 * (held_.size() + texts.size()));
  // GCC drops the call of a function that only prefetches, so these loops cannot have one of their own.
  const auto cellAt = [&](std::size_t place) { return &table_.cells_[place & table_.mask()]; };
  for (std::size_t at = 0; at < texts.size(); ++at) __builtin_prefetch(cellAt(hashes[at]));
  for (std::size_t at = 0; at < texts.size(); ++at) {
    const std::size_t hash = hashes[at];
    __builtin_prefetch(cellAt(hash + (cellAt(hash)->hash != hash ? 1 : 0))->entry);
  }
  for (std::size_t at = 0; at < texts.size(); ++at) {
    Symbol::Entry* entry = table_.findOrAdd(texts[at], hashes[at]);
    held_.push_back(entry);
    ++entry->holders;
    symbols[at] = Symbol(entry);
  }
}

}  // namespace classload::vm
