#pragma once

#include <openssl/x509_vfy.h>

#include <string>

#include "source/signing/signature_block.hpp"

namespace classload::crypto {

/// The certificates that a host trusts. Any thread may use it.
class TrustedCertificates {
 public:
  /// Throws Error if `pem` holds no certificate.
  explicit TrustedCertificates(const std::string& pem);

  /// Why none of the block's signers is trusted; empty if one is.
  std::string objectionTo(const vm::SignatureBlock& block) const;

 private:
  /// Why `signer` may not sign code now; empty if it may. `others` may complete its chain.
  std::string objectionTo(X509* signer, STACK_OF(X509) * others) const;

  vm::Owned<X509_STORE, X509_STORE_free> store_;
};

}  // namespace classload::crypto
