#pragma once

#include <classload/bytes.hpp>

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>

struct libdeflate_decompressor;

namespace classload::vm {

/// Inflates raw deflate streams (RFC 1951) whose size is known. Any thread may use it.
class Inflater {
 public:
  Inflater() = default;
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Nullopt unless the stream is sound and gives exactly `size` bytes.
  std::optional<Bytes> inflate(std::span<const std::uint8_t> deflated, std::size_t size) const;

 private:
  /// The last one used. It keeps the tables of the fixed codes, and its memory is likely to be in the cache.
  mutable std::atomic<libdeflate_decompressor*> spare_{nullptr};
};

}  // namespace classload::vm
