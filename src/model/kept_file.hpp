#pragma once

#include <atomic>
#include <memory>

#include "source/store/class_store.hpp"

namespace classload::vm {

/// A class's hold on its file, which it shares with every class of the same bytes. See SharedFile for the methods.
/// Thread-safe.
class KeptFile {
 public:
  void keep(ClassStore::Use file) { shared_ = std::move(file); }

  /// False for arrays and primitive types, which have only an empty outline.
  bool exists() const { return shared_ != nullptr; }
  SharedFile& shared() const { return *shared_; }

  const ClassFile& keepWhole() const {
    const ClassFile* whole = whole_.load(std::memory_order_acquire);
    if (whole == nullptr) [[unlikely]] {
      whole = &shared_->keepWhole();
      whole_.store(whole, std::memory_order_release);
    }
    return *whole;
  }
  const ClassOutline& outline() const { return exists() ? shared_->outline() : kNoOutline; }
  std::shared_ptr<const ClassFile> borrow() const { return shared_->borrow(); }
  void putAway() {
    if (exists()) shared_->putAway();
  }

 private:
  static constexpr ClassOutline kNoOutline{};

  ClassStore::Use shared_;
  mutable std::atomic<const ClassFile*> whole_{nullptr};
};

}  // namespace classload::vm
