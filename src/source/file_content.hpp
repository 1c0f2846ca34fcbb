#pragma once

#include <classload/bytes.hpp>

#include <cstdint>

namespace classload::vm {

struct FileContent {
  Bytes bytes;
  /// The raw deflate stream that gives exactly `bytes`, if they came from one; otherwise empty.
  Bytes deflated{};
  /// With `deflated`: the CRC-32 of `bytes`, as their jar states it. It may be wrong.
  std::uint32_t crc = 0;
};

}  // namespace classload::vm
