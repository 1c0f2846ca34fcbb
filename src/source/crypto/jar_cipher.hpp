#pragma once

#include <classload/crypto.hpp>

#include <array>
#include <optional>
#include <span>

namespace classload::crypto {

/// AES-256-GCM under the key of one encrypted jar, as docs/encrypted-jars.md has it. Any thread may call it.
class JarCipher {
 public:
  static constexpr std::size_t kSaltSize = 32;
  static constexpr std::size_t kKeyCheckSize = 16;
  static constexpr std::size_t kNonceSize = 12;
  static constexpr std::size_t kTagSize = 16;

  /// Derives the jar's own key, so that no entry of another jar fits into it.
  JarCipher(const Key& key, std::span<const std::uint8_t> salt);

  /// Tells a wrong key from a changed entry, and gives nothing away.
  std::span<const std::uint8_t> keyCheck() const { return keyCheck_; }
  /// A random nonce, the encrypted `plain`, and a tag that also covers `context`.
  std::vector<std::uint8_t> seal(std::span<const std::uint8_t> plain, std::string_view context) const;
  /// Nullopt unless `sealed` is just what seal() gave for this context.
  std::optional<Bytes> unseal(std::span<const std::uint8_t> sealed, std::string_view context) const;

 private:
  std::array<std::uint8_t, kKeyCheckSize> keyCheck_{};
  Key key_;
};

void fillRandomly(std::span<std::uint8_t> bytes);

}  // namespace classload::crypto
