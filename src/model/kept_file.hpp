#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "base/spin_lock.hpp"
#include "classfile/class_file.hpp"

namespace classload::vm {

/// A class's file, in whichever form takes the least memory for now. Thread-safe.
///
/// A class that is linked ahead may never be used, and its bytes are the bulk of its memory. So a file from a jar
/// starts in both forms, inflated and deflated. Until keepWhole() is called, the inflated form can be dropped.
class KeptFile {
 public:
  /// Copies the tables of `parsed` to `arena`. `deflated` is as in FileContent. With `staysInPlace` the bytes are never
  /// copied, as suits those of the JDK's mapped image.
  void keep(const ClassFile& parsed, Bytes deflated, bool staysInPlace, Arena& arena);

  /// False for arrays and primitive types.
  bool exists() const { return arena_ != nullptr; }
  /// The inflated file. From now on it stays in memory, so that views of its bytes last as long as the class.
  const ClassFile& keepWhole() const {
    if (!isWhole_.load(std::memory_order_acquire)) makeWhole();
    return file_;
  }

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
