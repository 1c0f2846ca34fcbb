#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "base/spin_lock.hpp"
#include "classfile/class_file.hpp"

namespace classload::vm {

/// A class's file, used like a pointer to it; null for arrays and primitive types. Thread-safe.
///
/// A class that is linked ahead may never be used, and its bytes are the bulk of its memory. So a file from a jar
/// starts in both forms, inflated and deflated. Until something follows this pointer, it can be put away as the
/// deflated one.
class KeptFile {
 public:
  /// Copies the tables of `parsed` to `arena`. `deflated` is as in FileContent. Trusted bytes are left where they are,
  /// which is mostly the JDK's mapped image.
  void keep(const ClassFile& parsed, Bytes deflated, bool isTrusted, Arena& arena);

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
  /// Keeps only the inflated form, if it has both now.
  void dropDeflated();

 private:
  void makeWhole() const;
  /// Needs the lock.
  void keepOnly(const ClassFile& whole) const;
  void settle(const ClassFile& whole, bool staysInPlace) const;

  mutable std::atomic<bool> isWhole_{false};
  mutable SpinLock lock_;
  bool wasEverPutAway_ = false;
  std::uint32_t size_ = 0;
  mutable ClassFile file_;  // only an outline until it is whole
  mutable std::shared_ptr<const ClassFile> inflated_;
  mutable Bytes deflated_;
  Arena* arena_ = nullptr;
};

}  // namespace classload::vm
