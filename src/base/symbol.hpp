#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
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

  // The text follows the entry.
  struct Entry {
    static constexpr std::uint32_t kPermanent = UINT32_MAX;

    std::uint32_t length;
    std::uint32_t holders;  // the scopes that keep it, or kPermanent
  };

  explicit Symbol(Entry* entry) : entry_(entry) {}
  Entry* entry_ = nullptr;
};

/// All symbols of one Runtime. They are made through a SymbolScope.
class SymbolTable {
 public:
  SymbolTable();
  SymbolTable(const SymbolTable&) = delete;
  SymbolTable& operator=(const SymbolTable&) = delete;
  ~SymbolTable();

  std::size_t size() const;

 private:
  friend class SymbolScope;

  /// The table is open-addressed. Cells repeat the hash, so that a probe rarely reads an entry in vain.
  struct Cell {
    Symbol::Entry* entry = nullptr;
    std::uint32_t hash = 0;
    bool pooled = false;
  };

  /// A pooled entry that has been removed, and whose memory the next one of its size takes.
  struct FreeEntry {
    FreeEntry* next;
  };
  static constexpr std::size_t kMostPooledWords = 32;

  // These need the lock.
  Symbol::Entry* findOrAdd(std::string_view text, std::uint32_t hash, bool likelyPermanent);
  void* takeFromPool(std::size_t words);
  void release(Symbol::Entry* entry);
  void remove(Symbol::Entry* entry);
  void grow();
  std::size_t mask() const { return cells_.size() - 1; }

  mutable SpinLock lock_;
  std::vector<Cell> cells_;
  std::size_t count_ = 0;
  Arena pool_;  // of the short entries that were made for a permanent scope
  std::array<FreeEntry*, kMostPooledWords + 1> freeByWords_{};
};

/// Keeps the symbols that were interned through it, and lets go of them when it ends. Thread-safe.
class SymbolScope {
 public:
  /// A permanent scope's symbols stay as long as the table does, which saves the counting.
  SymbolScope(SymbolTable& table, bool permanent) : table_(table), permanent_(permanent) {}
  SymbolScope(const SymbolScope&) = delete;
  SymbolScope& operator=(const SymbolScope&) = delete;
  ~SymbolScope();

  /// A scope for one thread, whose symbols `keeper` gets only if commit() is called.
  static SymbolScope draftFor(SymbolScope& keeper) { return SymbolScope(&keeper); }
  /// Hands a draft's symbols to its keeper.
  void commit();

  /// The most texts that one call interns.
  static constexpr std::size_t kBatch = 64;

  Symbol intern(std::string_view text);
  /// Fills `symbols`. The cache misses of a batch overlap. Throws std::length_error for more than kBatch texts.
  void intern(std::span<const std::string_view> texts, std::span<Symbol> symbols);

 private:
  explicit SymbolScope(SymbolScope* keeper) : table_(keeper->table_), permanent_(keeper->permanent_), keeper_(keeper) {}

  /// Needs the table's lock.
  void keep(Symbol::Entry* entry);
  /// False if `entry` was held already.
  bool hold(Symbol::Entry* entry);

  SymbolTable& table_;
  bool permanent_;
  SymbolScope* keeper_ = nullptr;     // null unless this is a draft
  std::vector<Symbol::Entry*> held_;  // an open-addressed set, under the table's lock; in a draft, a plain list
  std::size_t heldCount_ = 0;
};

}  // namespace classload::vm
