#pragma once

#include <classload/byte_source.hpp>

#include "source/signing/signer_list.hpp"

namespace classload::vm {

/// A source whose signatures are checked. Loaders compare the signers that it tells.
/// It need not be exported: across shared libraries, libstdc++ matches types by name.
class SignedSource : public ByteSource {
 public:
  /// Who signed the file at `path`; empty if nobody did.
  virtual SignerList signersOf(std::string_view path) const = 0;
  /// The source that this one reads from.
  virtual const ByteSource& storedIn() const = 0;
};

}  // namespace classload::vm
