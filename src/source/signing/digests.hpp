#pragma once

#include <openssl/evp.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "source/jar/manifest.hpp"

namespace classload::vm {

/// The digest of `parts`, one after another. Throws Error if OpenSSL is set up without the algorithm.
std::string digestOf(const EVP_MD* algorithm, const std::vector<std::string_view>& parts);

/// Which of the digests in a manifest or a signature file count. MD2 and MD5 never do.
enum class DigestPolicy : std::uint8_t {
  WithoutSha1,  ///< for a required signer
  Jdk,          ///< the JDK's default, which bans the names SHA-1 and SHA1 but not their alias SHA
  WithSha1,     ///< the JDK's for a signature with a timestamp from before 2019
};

/// An attribute such as "SHA-256-Digest: ...". It views the section that it is from.
struct StatedDigest {
  std::string_view name;  ///< "SHA-256", as it is spelt there
  const EVP_MD* algorithm;
  std::string_view base64;

  bool matches(const std::vector<std::string_view>& content) const;
};

/// The digests among a section's attributes. As in the JDK, those of unknown algorithms are left out.
struct StatedDigests {
  StatedDigests() = default;
  /// Takes the attributes whose name is an algorithm's followed by `suffix`.
  StatedDigests(const Manifest::Section& section, std::string_view suffix, DigestPolicy policy);

  /// The first that counts and is not the digest of `content`, or null.
  const StatedDigest* firstMismatch(const std::vector<std::string_view>& content) const;

  std::vector<StatedDigest> counted;
  bool hasWeak = false;  ///< whether there are some that the policy bans
};

}  // namespace classload::vm
