#include <openssl/crypto.h>

#include <classload/crypto.hpp>

#include <algorithm>
#include <system_error>

#include "base/scope_exit.hpp"
#include "os/read_only_file.hpp"

namespace classload::crypto {

Key::Key(std::span<const std::uint8_t> bytes) {
  if (bytes.size() != kSize) throw Error("a key has 32 bytes, not " + std::to_string(bytes.size()));
  std::copy(bytes.begin(), bytes.end(), bytes_.begin());
}

Key Key::fromFile(const std::string& path) {
  std::array<std::uint8_t, kSize + 1> content{};  // one more shows a file that is too long
  const vm::ScopeExit wiping([&] { OPENSSL_cleanse(content.data(), content.size()); });
  std::size_t count = 0;
  try {
    count = os::readStartOf(path, content);
  } catch (const std::system_error& error) {
    throw Error("cannot read the key file " + path + ": " + error.code().message());
  }
  if (count == kSize) return Key(std::span(content).first(kSize));
  throw Error("the key file " + path + " must hold exactly 32 raw bytes, but has " +
              (count < kSize ? std::to_string(count) : "more") + "; make one with `openssl rand -out FILE 32`");
}

Key::~Key() { OPENSSL_cleanse(bytes_.data(), bytes_.size()); }

}  // namespace classload::crypto
