#pragma once

#include <classload/bytes.hpp>

namespace classload::vm {

struct FileContent {
  Bytes bytes;
  /// The raw deflate stream that gives exactly `bytes`, if they came from one; otherwise empty.
  Bytes deflated{};
};

}  // namespace classload::vm
