#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "base/spin_lock.hpp"
#include "classfile/class_file.hpp"

namespace classload::vm {

/// A class's file, used like a pointer to it; null for arrays and primitive types. Thread-safe.
///
/// Most classes that are linked ahead of use are never used, and their bytes are the bulk of a loader's memory. So
/// until something follows this pointer, a file from a jar can be put back into its deflated form.
class KeptFile {
 public:
  /// Copies the tables of `parsed` to `arena`. `deflated` is as in FileContent. Bytes that are `mapped` cost no memory
  /// where they are.
  void keep(const ClassFile& parsed, Bytes deflated, bool mapped, Arena& arena);

  /// These leave the file whole for good, so that views of its bytes last as long as the class.
  const ClassFile& operator*() const {
    if (!isWhole_.load(std::memory_order_acquire)) makeWhole();
    return file_;
  }
  const ClassFile* operator->() const { return &**this; }
  bool operator==(std::nullptr_t) const { return arena_ == nullptr; }

  /// Inflates nothing.
  const ClassOutline& outline() const { return file_; }
  /// The file for as long as the result is held.
  std::shared_ptr<const ClassFile> borrow() const;
  /// Keeps only the deflated form, unless there is none or the file is whole for good.
  void putAway();

 private:
  void makeWhole() const;
  void settle(const ClassFile& whole, bool mapped) const;

  mutable std::atomic<bool> isWhole_{false};
  mutable SpinLock lock_;
  bool isPutAway_ = false;
  std::uint32_t size_ = 0;
  mutable ClassFile file_;  // only an outline until it is whole
  mutable std::shared_ptr<const ClassFile> inflated_;
  mutable Bytes deflated_;
  Arena* arena_ = nullptr;
};

}  // namespace classload::vm
