#pragma once

#include <classload/code_source.hpp>

namespace classload::vm {

class SignatureBlock;
class SignerInfo;

/// A signer as a signature block states it. The signature does not cover its timestamp, which needs a check of its own.
struct StatedSigner {
  CodeSigner signer;
  /// The unchecked token of RFC 3161, or empty.
  Bytes timestampToken{};
  /// What that token must be a timestamp of.
  Bytes signature{};

  /// `info` is one of the signers that `block` has verified.
  static StatedSigner of(const SignatureBlock& block, const SignerInfo& info);

  /// `signer`, with the token's timestamp if its authority has signed it for this very signature.
  CodeSigner withCheckedTimestamp() const;
};

/// Whether `content` is one X.509 certificate in DER, and nothing more.
bool isCertificate(const Bytes& content);

}  // namespace classload::vm
