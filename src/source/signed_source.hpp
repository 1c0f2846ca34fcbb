#pragma once

#include <classload/byte_source.hpp>

namespace classload::vm {

/// A source that checks signatures. The crypto component implements it, and loaders compare what it tells.
/// It need not be exported: across shared libraries, libstdc++ matches types by name.
class SignedSource : public ByteSource {
 public:
  /// Stands for the set of certificates that signed the file at `path`, in any jar; empty if none did.
  virtual std::string signersOf(std::string_view path) const = 0;
};

}  // namespace classload::vm
