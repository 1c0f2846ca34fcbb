#pragma once

#include <cstdint>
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
    std::uint32_t hash;
    std::uint32_t length;
    std::uint32_t holders;
    bool permanent;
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
  class Shard;
  Shard& shardFor(std::uint32_t hash);

  Arena pool_;
  std::vector<Shard> shards_;
};

/// Keeps the symbols that were interned through it, and lets go of them when it ends. Thread-safe.
class SymbolScope {
 public:
  /// A permanent scope's symbols stay as long as the table does, which saves the counting.
  SymbolScope(SymbolTable& table, bool permanent) : table_(table), permanent_(permanent) {}
  SymbolScope(const SymbolScope&) = delete;
  SymbolScope& operator=(const SymbolScope&) = delete;
  ~SymbolScope();

  Symbol intern(std::string_view text);

 private:
  /// False if `entry` was held already.
  bool hold(Symbol::Entry* entry);

  SymbolTable& table_;
  bool permanent_;
  SpinLock lock_;
  std::vector<Symbol::Entry*> held_;  // an open-addressed set
  std::size_t heldCount_ = 0;
};

}  // namespace classload::vm
