#pragma once

#include <classload/byte_source.hpp>

namespace classload::vm {

/// A source whose signatures are checked. Loaders compare the signers that it tells.
/// It need not be exported: across shared libraries, libstdc++ matches types by name.
class SignedSource : public ByteSource {
 public:
  /// Stands for the set of certificates that signed the file at `path`, in any jar; empty if none did.
  virtual std::string signersOf(std::string_view path) const = 0;
};

}  // namespace classload::vm
