#pragma once

#include <openssl/cms.h>

#include <cstdint>
#include <span>

// EdDSA in CMS (RFC 8419). OpenSSL 3.0 has the algorithms, but its CMS_verify cannot use them.
namespace classload::crypto {

bool isEdwardsKey(const EVP_PKEY* key);

/// Whether `signer`, whose key is `key`, has signed `content`.
bool checkEdwardsSignature(CMS_SignerInfo* signer, EVP_PKEY* key, std::span<const std::uint8_t> content);

}  // namespace classload::crypto
