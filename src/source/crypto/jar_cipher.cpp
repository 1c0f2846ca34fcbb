#include "source/crypto/jar_cipher.hpp"

#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/rand.h>

#include <algorithm>
#include <limits>

#include "source/signing/openssl.hpp"

namespace classload::crypto {
namespace {

using vm::Owned;
using vm::require;
using Input = std::span<const std::uint8_t>;

constexpr std::string_view kDerivationInfo = "classload encrypted jar 1";

Input bytesOf(std::string_view text) { return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}; }

int lengthOf(Input bytes) {
  require(bytes.size() <= std::numeric_limits<int>::max(), "take 2 GiB at once");
  return static_cast<int>(bytes.size());
}

/// HKDF-SHA256 gives the key, and then `keyCheck`.
Key deriveKey(const Key& key, Input salt, std::span<std::uint8_t> keyCheck) {
  std::array<std::uint8_t, Key::kSize + JarCipher::kKeyCheckSize> output{};
  std::size_t length = output.size();
  const Input info = bytesOf(kDerivationInfo);
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> hkdf(EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, nullptr));
  require(hkdf && EVP_PKEY_derive_init(hkdf.get()) > 0 && EVP_PKEY_CTX_set_hkdf_md(hkdf.get(), EVP_sha256()) > 0 &&
              EVP_PKEY_CTX_set1_hkdf_salt(hkdf.get(), salt.data(), lengthOf(salt)) > 0 &&
              EVP_PKEY_CTX_set1_hkdf_key(hkdf.get(), key.bytes().data(), lengthOf(key.bytes())) > 0 &&
              EVP_PKEY_CTX_add1_hkdf_info(hkdf.get(), info.data(), lengthOf(info)) > 0 &&
              EVP_PKEY_derive(hkdf.get(), output.data(), &length) > 0,
          "derive a key with HKDF");
  Key derived{std::span(output).first<Key::kSize>()};
  std::copy(output.begin() + Key::kSize, output.end(), keyCheck.begin());
  OPENSSL_cleanse(output.data(), output.size());
  return derived;
}

/// One message through AES-256-GCM, up to its tag.
class Gcm {
 public:
  enum Direction : std::uint8_t { Decrypt, Encrypt };

  Gcm(Direction direction, const Key& key, const std::uint8_t* nonce) : cipher_(EVP_CIPHER_CTX_new()) {
    require(cipher_ &&
                EVP_CipherInit_ex(cipher_.get(), EVP_aes_256_gcm(), nullptr, key.bytes().data(), nonce, direction) == 1,
            "start AES-256-GCM");
  }

  void process(std::string_view context, Input input, std::uint8_t* output) {
    update(bytesOf(context), nullptr);
    update(input, output);
  }

  bool finish() {
    std::array<std::uint8_t, EVP_MAX_BLOCK_LENGTH> unused{};
    int length = 0;
    return EVP_CipherFinal_ex(cipher_.get(), unused.data(), &length) == 1;
  }

  void controlTag(int command, std::uint8_t* tag) {
    require(EVP_CIPHER_CTX_ctrl(cipher_.get(), command, JarCipher::kTagSize, tag) == 1, "handle a GCM tag");
  }

 private:
  void update(Input input, std::uint8_t* output) {
    int length = 0;
    require(input.empty() || EVP_CipherUpdate(cipher_.get(), output, &length, input.data(), lengthOf(input)) == 1,
            "run AES-256-GCM");
  }

  Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> cipher_;
};

}  // namespace

void fillRandomly(std::span<std::uint8_t> bytes) {
  require(RAND_bytes(bytes.data(), lengthOf(bytes)) == 1, "give random bytes");
}

JarCipher::JarCipher(const Key& key, Input salt) : key_(deriveKey(key, salt, keyCheck_)) {}

std::vector<std::uint8_t> JarCipher::seal(Input plain, std::string_view context) const {
  std::vector<std::uint8_t> sealed(kNonceSize + plain.size() + kTagSize);
  fillRandomly(std::span(sealed).first<kNonceSize>());
  Gcm gcm(Gcm::Encrypt, key_, sealed.data());
  gcm.process(context, plain, &sealed[kNonceSize]);
  require(gcm.finish(), "finish AES-256-GCM");
  gcm.controlTag(EVP_CTRL_GCM_GET_TAG, &sealed[kNonceSize + plain.size()]);
  return sealed;
}

std::optional<Bytes> JarCipher::unseal(Input sealed, std::string_view context) const {
  if (sealed.size() < kNonceSize + kTagSize) return std::nullopt;
  const vm::ErrorScope errors;
  std::vector<std::uint8_t> plain(sealed.size() - kNonceSize - kTagSize);
  std::array<std::uint8_t, kTagSize> tag{};
  std::copy(sealed.end() - kTagSize, sealed.end(), tag.begin());
  Gcm gcm(Gcm::Decrypt, key_, sealed.data());
  gcm.process(context, sealed.subspan(kNonceSize, plain.size()), plain.data());
  gcm.controlTag(EVP_CTRL_GCM_SET_TAG, tag.data());
  if (!gcm.finish()) return std::nullopt;
  return Bytes(std::move(plain));
}

}  // namespace classload::crypto
