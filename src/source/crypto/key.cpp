#include <openssl/crypto.h>

#include <classload/crypto.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace classload::crypto {

Key::Key(std::span<const std::uint8_t> bytes) {
  if (bytes.size() != kSize) throw Error("a key has 32 bytes, not " + std::to_string(bytes.size()));
  std::copy(bytes.begin(), bytes.end(), bytes_.begin());
}

Key Key::fromFile(const std::string& path) {
  const auto unreadable = [&] {
    return Error("cannot read the key file " + path + ": " + std::generic_category().message(errno));
  };
  const auto close = [](std::FILE* opened) { std::fclose(opened); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
  if (!file) throw unreadable();
  std::setvbuf(file.get(), nullptr, _IONBF, 0);  // no copy of the key stays behind in a buffer

  Key key(std::array<std::uint8_t, kSize>{});
  const std::size_t count = std::fread(key.bytes_.data(), 1, kSize, file.get());
  if (std::ferror(file.get()) != 0) throw unreadable();
  if (count == kSize && std::fgetc(file.get()) == EOF) return key;
  throw Error("the key file " + path + " must hold exactly 32 raw bytes, but has " +
              (count < kSize ? std::to_string(count) : "more") + "; make one with `openssl rand -out FILE 32`");
}

Key::~Key() { OPENSSL_cleanse(bytes_.data(), bytes_.size()); }

}  // namespace classload::crypto
