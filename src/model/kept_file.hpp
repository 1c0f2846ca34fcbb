#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "base/spin_lock.hpp"
#include "classfile/class_file.hpp"

namespace classload::vm {

/// Holds a class's file, compressed when that saves memory. Thread-safe.
///
/// A preloaded class may never be used, and its bytes are most of its memory. So a file from a jar starts with two
/// copies: the inflated one and the jar's deflated one. The inflated copy can be dropped and made again later, until
/// keepWhole() is called.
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

  /// The names, flags and members, which are available without inflating the file.
  const ClassOutline& outline() const { return file_; }
  /// The inflated file, for temporary use: it is valid while the result is held.
  std::shared_ptr<const ClassFile> borrow() const;
  /// Drops the inflated copy. Does nothing if there is no deflated copy, or after keepWhole().
  void putAway();
  /// Drops the deflated copy, if both copies exist.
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
