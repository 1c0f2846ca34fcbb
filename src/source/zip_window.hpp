#pragma once

#include <zip.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "source/file.hpp"

namespace classload::vm {

/// The part of a file or a buffer that is the zip proper, without a script before it or padding after it.
/// libzip reads through this, since by itself it refuses prefixes that the JDK accepts. One thread at a time.
class ZipWindow {
 public:
  using Content = std::variant<File, Bytes>;

  explicit ZipWindow(Content content);
  ~ZipWindow();
  ZipWindow(const ZipWindow&) = delete;
  ZipWindow& operator=(const ZipWindow&) = delete;

  /// Finds the end record as java.util.zip.ZipFile does, and narrows the window to its zip. False if there is none.
  bool findZip();
  /// A source for zip_open_from_source, which must not outlive this; null on failure.
  zip_source_t* newSource(zip_error_t& error);

  /// libzip reads a few bytes at a time. From now on a short read fetches `bytes`, to serve the next ones from. While
  /// reads go through the file in order, it fetches a block of many entries.
  void readAhead(std::uint64_t bytes);
  /// Frees the memory of what was read ahead.
  void dropReadAhead();

  std::uint64_t size() const { return size_; }
  /// Whether the file has been written to since it was opened. Any thread may ask.
  bool changed() const;
  /// Whether it had been at any read for libzip so far. Any thread may ask.
  bool hasReadChanged() const { return hasReadChanged_.load(std::memory_order_relaxed); }

 private:
  /// A copy of a stretch of the file.
  struct Block {
    std::vector<std::uint8_t> bytes;
    std::uint64_t offset = 0;
    std::size_t filled = 0;

    bool has(std::uint64_t position, std::size_t count) const {
      return position >= offset && position - offset + count <= filled;
    }
    /// Whether `position` is a little further on in the file.
    bool leadsTo(std::uint64_t position) const;
  };

  std::int64_t readAt(std::uint64_t offset, std::span<std::uint8_t> buffer) const noexcept;
  std::int64_t readHere(std::span<std::uint8_t> buffer) noexcept;
  std::int64_t readNext(std::span<std::uint8_t> buffer) noexcept;
  /// The block that is to take the bytes at the current position.
  Block& blockToFill();
  bool hasSignature(std::uint64_t offset, std::uint32_t signature) const;
  bool narrowTo(std::uint64_t endOffset, std::span<const std::uint8_t> endRecord);
  std::optional<std::uint64_t> zip64Start(std::uint64_t endOffset) const;
  zip_int64_t serve(void* data, zip_uint64_t length, zip_source_cmd_t command) noexcept;

  Content content_;
  std::uint64_t start_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
  Block run_;   ///< many entries, while they are read in order
  Block lone_;  ///< one entry from elsewhere, so that a look at a supertype does not cost the run
  unsigned readsInOrder_ = 0;
  std::atomic<bool> hasReadChanged_{false};
  zip_error_t error_{};
};

}  // namespace classload::vm
