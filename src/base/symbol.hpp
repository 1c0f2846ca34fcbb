#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/memory_pool.hpp"
#include "base/spin_lock.hpp"

namespace classload::vm {

/// Interned text in modified UTF-8: two symbols of one table are equal when their pointers are.
class Symbol {
 public:
  Symbol() = default;

  std::string_view text() const { return {reinterpret_cast<const char*>(entry_ + 1), entry_->length}; }
  operator std::string_view() const { return text(); }  // NOLINT(google-explicit-constructor)
  explicit operator bool() const { return entry_ != nullptr; }
  /// Made from the address, so it reads no memory, and differs from run to run.
  std::size_t hash() const { return (reinterpret_cast<std::uintptr_t>(entry_) * 0x9E3779B97F4A7C15U) >> 32U; }

  friend bool operator==(Symbol, Symbol) = default;
  friend bool operator==(Symbol symbol, std::string_view text) { return symbol.text() == text; }

 private:
  friend class SymbolTable;
  friend class SymbolScope;
  friend class SymbolCounter;

  // The text follows the entry.
  struct Entry {
    std::uint32_t length;
    std::uint32_t holders;  // it is removed when the last one lets go
  };

  explicit Symbol(Entry* entry) : entry_(entry) {}
  Entry* entry_ = nullptr;
};

/// Symbols that can be compared with each other. They are made through a SymbolScope. All Runtimes share one table.
class SymbolTable {
 public:
  SymbolTable();
  SymbolTable(const SymbolTable&) = delete;
  SymbolTable& operator=(const SymbolTable&) = delete;
  ~SymbolTable();

  std::size_t size() const;

 private:
  friend class SymbolScope;
  friend class SymbolCounter;

  /// The table is open-addressed. Cells repeat the hash, so that a probe rarely reads an entry in vain.
  struct Cell {
    Symbol::Entry* entry = nullptr;
    std::uint32_t hash = 0;
    bool pooled = false;
  };
  using Cells = std::vector<Cell, PoolAllocator<Cell>>;

  /// A pooled entry that has been removed, and whose memory the next one of its size takes.
  struct FreeEntry {
    FreeEntry* next;
  };
  static constexpr std::size_t kMostPooledWords = 32;
  /// The pool's memory is used again but never returned, so it grows only to this size.
  static constexpr std::size_t kMostPooledBytes = std::size_t{6} << 20;

  // These need the lock.
  Symbol::Entry* findOrAdd(std::string_view text, std::uint32_t hash);
  /// Null if the pool is full.
  void* takeFromPool(std::size_t words);
  void release(Symbol::Entry* entry);
  void remove(Symbol::Entry* entry);
  void grow();
  void shrinkIfSparse() noexcept;
  void moveTo(Cells cells) noexcept;
  std::size_t mask() const { return cells_.size() - 1; }

  mutable SpinLock lock_;
  Cells cells_;
  std::size_t count_ = 0;
  Arena pool_;  // of short entries
  std::size_t pooledBytes_ = 0;
  std::array<FreeEntry*, kMostPooledWords + 1> freeByWords_{};
};

/// Keeps the symbols that were interned through it, and lets go of them when it ends. Thread-safe.
/// It notes every use, so one that lives long should not be asked for the same text again and again.
class SymbolScope {
 public:
  explicit SymbolScope(SymbolTable& table) : table_(table) {}
  SymbolScope(const SymbolScope&) = delete;
  SymbolScope& operator=(const SymbolScope&) = delete;
  ~SymbolScope();

  /// The most texts that one call interns.
  static constexpr std::size_t kBatch = 64;

  Symbol intern(std::string_view text);
  /// Fills `symbols`. The cache misses of a batch overlap. Throws std::length_error for more than kBatch texts.
  void intern(std::span<const std::string_view> texts, std::span<Symbol> symbols);

 private:
  SymbolTable& table_;
  std::vector<Symbol::Entry*> held_;  // under the table's lock
};

/// Counts the holders of symbols, for what keeps them without a SymbolScope. It has the table's lock while it lives.
class SymbolCounter {
 public:
  explicit SymbolCounter(SymbolTable& table) : table_(table) { table_.lock_.lock(); }
  SymbolCounter(const SymbolCounter&) = delete;
  SymbolCounter& operator=(const SymbolCounter&) = delete;
  ~SymbolCounter() {
    table_.shrinkIfSparse();
    table_.lock_.unlock();
  }

  /// `symbol` must have a holder already.
  void hold(Symbol symbol) { ++symbol.entry_->holders; }  // NOLINT(readability-convert-member-functions-to-static)
  void release(Symbol symbol) { table_.release(symbol.entry_); }

 private:
  SymbolTable& table_;
};

}  // namespace classload::vm
