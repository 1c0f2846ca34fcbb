#pragma once

#include <atomic>
#include <bit>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/spin_lock.hpp"
#include "base/text.hpp"

namespace classload::vm {

/// Things by their `name`. It only grows, so that readers need no lock and write to no shared memory.
template <class Named>
class NameTable {
 public:
  NameTable() = default;
  /// With room for `count` names.
  explicit NameTable(std::size_t count) { growTo(std::bit_ceil(count * 2 + 1)); }

  Named* find(std::string_view name) const {
    const Slots* slots = current_.load(std::memory_order_acquire);
    return slots != nullptr ? slots->find(name, hashText(name)) : nullptr;
  }

  /// Adds `named` unless its name is taken. Returns the one that has the name.
  Named& insert(Named& named) {
    const std::string_view name = named.name;
    const std::size_t hash = hashText(name);
    const std::lock_guard guard(lock_);
    if (Named* present = newest_ ? newest_->find(name, hash) : nullptr) return *present;
    if (!newest_ || size() * 2 >= newest_->slots.size()) growTo(newest_ ? newest_->slots.size() * 2 : kFirstSize);
    newest_->add(named, hash);
    size_.store(size() + 1, std::memory_order_relaxed);
    return named;
  }

  std::size_t size() const { return size_.load(std::memory_order_relaxed); }

  std::vector<Named*> all() const {
    std::vector<Named*> found;
    if (const Slots* slots = current_.load(std::memory_order_acquire)) {
      for (const Slot& slot : slots->slots) {
        if (Named* named = slot.named.load(std::memory_order_acquire)) found.push_back(named);
      }
    }
    return found;
  }

 private:
  static constexpr std::size_t kFirstSize = 16;

  struct Slot {
    std::atomic<Named*> named{nullptr};
    std::size_t hash = 0;
  };

  struct Slots {
    explicit Slots(std::size_t count) : slots(count), mask(count - 1) {}

    Named* find(std::string_view name, std::size_t hash) const {
      for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
        Named* named = slots[at].named.load(std::memory_order_acquire);
        if (named == nullptr || (slots[at].hash == hash && std::string_view(named->name) == name)) return named;
      }
    }

    void add(Named& named, std::size_t hash) {
      std::size_t at = hash & mask;
      while (slots[at].named.load(std::memory_order_relaxed) != nullptr) at = (at + 1) & mask;
      slots[at].hash = hash;
      slots[at].named.store(&named, std::memory_order_release);
    }

    std::vector<Slot> slots;
    std::size_t mask;
    std::unique_ptr<Slots> outgrown;  // a reader may still be in it
  };

  void growTo(std::size_t count) {
    auto larger = std::make_unique<Slots>(count);
    if (newest_) {
      for (const Slot& slot : newest_->slots) {
        if (Named* named = slot.named.load(std::memory_order_relaxed)) larger->add(*named, slot.hash);
      }
    }
    larger->outgrown = std::move(newest_);
    newest_ = std::move(larger);
    current_.store(newest_.get(), std::memory_order_release);
  }

  std::atomic<const Slots*> current_{nullptr};
  SpinLock lock_;
  std::unique_ptr<Slots> newest_;
  std::atomic<std::size_t> size_{0};
};

}  // namespace classload::vm
