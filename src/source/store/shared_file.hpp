#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/spin_lock.hpp"
#include "classfile/class_file.hpp"
#include "source/file_content.hpp"
#include "source/store/block.hpp"

namespace classload::vm {

class ClassStore;

/// Something that a later part has worked out from a class file, and that names no loader, class or object.
class Derived : public Pooled {
 public:
  Derived() = default;
  Derived(const Derived&) = delete;
  Derived& operator=(const Derived&) = delete;
  virtual ~Derived() = default;

  /// About how much memory it takes.
  virtual std::size_t bytes() const = 0;
};

/// One parsed class file, for all the classes that are defined from those bytes in any loader or Runtime. Only a
/// ClassStore makes and destroys one. Thread-safe.
///
/// A file from a jar starts with two copies: the inflated one, and the jar's deflated one. By the deflated copy the
/// next loader knows the file without inflating it. A preloaded class may never be used, and its bytes are most of its
/// memory, so the inflated copy can be dropped and made again later, until keepWhole() is called.
class SharedFile : public Pooled {
 public:
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile() = default;

  ClassStore& store() const { return store_; }
  /// No other file of its store has this number, or will ever have it.
  std::uint64_t serial() const { return serial_; }

  /// The names, flags and members, which are available without inflating the file.
  const ClassOutline& outline() const { return outline_; }
  /// The inflated file. From now on it stays in memory, so that views of its bytes last as long as this does.
  const ClassFile& keepWhole();
  /// The inflated file, for temporary use. A caller that has the same bytes at hand saves inflating them.
  std::shared_ptr<const ClassFile> borrow(const Bytes& sameBytes = {});
  /// Drops the inflated copy. Does nothing if there is no deflated copy, or after keepWhole().
  void putAway();
  /// Drops the deflated copy, if both copies exist.
  void dropDeflated();

  /// The latest verdict of the verifier, or null; see link/verdict.hpp.
  std::shared_ptr<const Derived> verdict() const;
  void setVerdict(std::shared_ptr<const Derived> verdict);

  /// The translated code of one of outline().methods, or null; see interp/shared_code.hpp.
  const Derived* code(const MethodInfo& method) const;
  /// Keeps `code` for as long as this file lives, unless the method has code already. Returns the one that it has.
  const Derived& addCode(const MethodInfo& method, std::unique_ptr<const Derived>& code);

 private:
  friend class ClassStore;
  using OwnedCode = std::unique_ptr<const Derived>;

  /// All that the result of parsing depends on, apart from the bytes.
  struct Rules {
    explicit Rules(const ParseOptions& options)
        : highestMajorVersion(options.highestMajorVersion),
          previewEnabled(options.previewEnabled),
          checks(options.checks) {}
    bool operator==(const Rules&) const = default;

    std::uint16_t highestMajorVersion;
    bool previewEnabled;
    FormatChecks checks;
  };

  SharedFile(ClassStore& store, const ClassFile& parsed, FileContent content, Rules rules);

  /// Points the outline's symbols at copies of their text, which putAway() leaves alone.
  void copySymbols(const ClassFile& parsed);
  /// Points them at the same places in `bytes`, a copy of the file that was parsed.
  void moveSymbols(const ClassFile& parsed, const Bytes& bytes);

  /// The copies that it has now. One of the two may be empty.
  FileContent copies() const;
  /// Compares every byte.
  bool holds(const FileContent& content);
  /// About how much memory it takes, with all that is derived from it. It must have no user.
  std::size_t bytes() const;
  std::size_t positionOf(const MethodInfo& method) const { return &method - outline_.methods.data(); }

  ClassStore& store_;
  ClassOutline outline_;
  Block tables_;
  /// What the outline's symbols point to, if the inflated copy may be dropped.
  PooledBytes symbols_;
  const std::uint32_t size_;
  const std::uint32_t crc_;
  const Rules rules_;

  mutable SpinLock lock_;  // guards this group
  bool isWhole_ = false;
  std::shared_ptr<const ClassFile> inflated_;
  Bytes deflated_;
  std::shared_ptr<const Derived> verdict_;
  std::vector<OwnedCode, PoolAllocator<OwnedCode>> code_;  // by method; empty until one has code
  std::size_t codeBytes_ = 0;

  // The store's lock guards these.
  std::uint64_t serial_ = 0;
  std::uint32_t users_ = 0;
  bool mayOutliveUsers_ = false;
  SharedFile* nextInBucket_ = nullptr;
  SharedFile** placeInBucket_ = nullptr;
  SharedFile* olderUnused_ = nullptr;
  SharedFile* newerUnused_ = nullptr;
};

}  // namespace classload::vm
