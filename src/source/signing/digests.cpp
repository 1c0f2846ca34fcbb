#include "source/signing/digests.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "base/ascii.hpp"
#include "source/signing/openssl.hpp"

namespace classload::vm {
namespace {

struct DigestName {
  std::string_view name;
  const EVP_MD* (*algorithm)();  ///< null if it never counts
  DigestPolicy countsFrom = DigestPolicy::WithoutSha1;
};

// The names and aliases of the JDK's SUN provider, up to JDK 25. An attribute's name can hold no '/' and no '.', which
// rules out SHA-512/224, SHA-512/256 and object identifiers.
constexpr auto kDigestNames = std::to_array<DigestName>({
    {"SHA-256", EVP_sha256},
    {"SHA256", EVP_sha256},
    {"SHA-384", EVP_sha384},
    {"SHA384", EVP_sha384},
    {"SHA-512", EVP_sha512},
    {"SHA512", EVP_sha512},
    {"SHA-224", EVP_sha224},
    {"SHA224", EVP_sha224},
    {"SHA3-224", EVP_sha3_224},
    {"SHA3-256", EVP_sha3_256},
    {"SHA3-384", EVP_sha3_384},
    {"SHA3-512", EVP_sha3_512},
    {"SHAKE128-256", EVP_shake128},
    {"SHAKE128", EVP_shake128},
    {"SHAKE256-512", EVP_shake256},
    {"SHAKE256", EVP_shake256},
    {"SHA", EVP_sha1, DigestPolicy::Jdk},
    {"SHA-1", EVP_sha1, DigestPolicy::Jdk},  // but see isBanned()
    {"SHA1", EVP_sha1, DigestPolicy::WithSha1},
    {"MD5", nullptr},
    {"MD2", nullptr},
});

/// The JDK's ban on "SHA-1" misses that name in any other case, so it checks "sha-1".
bool isBanned(const DigestName& digest, std::string_view spelling, DigestPolicy policy) {
  return digest.algorithm == nullptr || policy < (spelling == "SHA-1" ? DigestPolicy::WithSha1 : digest.countsFrom);
}

/// Decodes as Java's MIME decoder does: other characters are passed over, and the padding is optional.
std::string decodeMimeBase64(std::string_view text) {
  std::vector<unsigned char> letters;
  std::copy_if(text.begin(), text.end(), std::back_inserter(letters), [](char letter) {
    return isAsciiLetter(letter) || isAsciiDigit(letter) || letter == '+' || letter == '/';
  });
  const std::size_t size = letters.size() * 3 / 4;
  letters.resize((letters.size() / 4 + 1) * 4, 'A');
  std::vector<unsigned char> decoded(letters.size());
  require(EVP_DecodeBlock(decoded.data(), letters.data(), static_cast<int>(letters.size())) >= 0, "decode Base64");
  return {decoded.data(), decoded.data() + size};
}

}  // namespace

std::string digestOf(const EVP_MD* algorithm, const std::vector<std::string_view>& parts) {
  const ErrorScope errors;
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  require(context && EVP_DigestInit_ex(context.get(), algorithm, nullptr) == 1, "start a digest");
  for (const std::string_view part : parts) {
    require(EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1, "compute a digest");
  }
  // SHAKE gives any length. The JDK and RFC 8702 take 256 bits of SHAKE128, and 512 of SHAKE256.
  const int type = EVP_MD_get_type(algorithm);
  const unsigned shakeSize = type == NID_shake128 ? 32 : type == NID_shake256 ? 64 : 0;
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = shakeSize;
  require((shakeSize != 0 ? EVP_DigestFinalXOF(context.get(), digest.data(), size)
                          : EVP_DigestFinal_ex(context.get(), digest.data(), &size)) == 1,
          "finish a digest");
  return {digest.data(), digest.data() + size};
}

bool StatedDigest::matches(const std::vector<std::string_view>& content) const {
  return digestOf(algorithm, content) == decodeMimeBase64(base64);
}

StatedDigests::StatedDigests(const Manifest::Section& section, std::string_view suffix, DigestPolicy policy) {
  for (const auto& [attribute, value] : section.attributes) {
    if (!endsIgnoringCase(attribute, suffix)) continue;
    const std::string_view name(attribute.data(), attribute.size() - suffix.size());
    const auto known = std::find_if(kDigestNames.begin(), kDigestNames.end(),
                                    [&](const DigestName& each) { return equalsIgnoringCase(each.name, name); });
    if (known == kDigestNames.end()) continue;
    if (isBanned(*known, name, policy)) {
      hasWeak = true;
      continue;
    }
    // Of two attributes with one name, the last counts.
    std::erase_if(counted, [&](const StatedDigest& earlier) { return equalsIgnoringCase(earlier.name, name); });
    counted.push_back({name, known->algorithm(), value});
  }
}

const StatedDigest* StatedDigests::firstMismatch(const std::vector<std::string_view>& content) const {
  const auto found = std::find_if(counted.begin(), counted.end(),
                                  [&](const StatedDigest& digest) { return !digest.matches(content); });
  return found == counted.end() ? nullptr : &*found;
}

}  // namespace classload::vm
