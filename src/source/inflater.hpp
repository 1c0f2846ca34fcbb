#pragma once

#include <classload/bytes.hpp>

#include <atomic>
#include <cstdint>
#include <span>

struct libdeflate_decompressor;

namespace classload::vm {

/// Inflates raw deflate streams (RFC 1951) whose size is known. Any thread may use it.
class Inflater {
 public:
  enum class Outcome : std::uint8_t { Exact, Shorter, LongerOrDamaged };
  struct Result {
    Outcome outcome;
    Bytes content{};  ///< only if it is Exact
  };

  Inflater() = default;
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  Result inflate(std::span<const std::uint8_t> deflated, std::size_t size) const;

 private:
  /// The last one used. It keeps the tables of the fixed codes, and its memory is likely to be in the cache.
  mutable std::atomic<libdeflate_decompressor*> spare_{nullptr};
};

}  // namespace classload::vm
