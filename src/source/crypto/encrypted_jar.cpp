#include "source/encrypted_jar.hpp"

#include <zip.h>

#include <classload/crypto.hpp>

#include <algorithm>
#include <deque>

#include "source/crypto/jar_cipher.hpp"

// The format is described in docs/encrypted-jars.md.
namespace classload::crypto {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kMagic = "CLEJ";
constexpr std::uint8_t kVersion = 1;
constexpr std::size_t kSaltAt = kMagic.size() + 1;
constexpr std::size_t kKeyCheckAt = kSaltAt + JarCipher::kSaltSize;
constexpr std::size_t kNamesSealAt = kKeyCheckAt + JarCipher::kKeyCheckSize;
constexpr std::size_t kHeaderSize = kNamesSealAt + JarCipher::kNonceSize + JarCipher::kTagSize;

/// What the header's seal covers. It starts with a zero byte, so it is no entry's name.
std::string namesContext(Names names) {
  std::sort(names.begin(), names.end());
  std::string context(1, '\0');
  for (const std::string& name : names) context.append(name).push_back('\0');
  return context;
}

Names namesOf(const ByteSource& source) {
  std::optional<Names> names = source.list();
  if (!names) throw SourceError(source.location() + " cannot list its files, as encryption needs");
  return std::move(*names);
}

/// Builds a zip file of stored entries, which appears only at finish().
class ZipWriter {
 public:
  explicit ZipWriter(std::string path) : path_(std::move(path)) {
    int code = 0;
    archive_.reset(zip_open(path_.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &code));
    if (archive_) return;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string reason = zip_error_strerror(&error);
    zip_error_fini(&error);
    throw Error("cannot write " + path_ + ": " + reason);
  }

  void add(const std::string& name, std::vector<std::uint8_t> content) {
    const std::vector<std::uint8_t>& kept = contents_.emplace_back(std::move(content));
    zip_source_t* source = zip_source_buffer(archive_.get(), kept.data(), kept.size(), 0);
    const zip_int64_t index = source == nullptr ? -1 : zip_file_add(archive_.get(), name.c_str(), source, 0);
    if (index < 0) zip_source_free(source);
    if (index < 0 || zip_set_file_compression(archive_.get(), index, ZIP_CM_STORE, 0) != 0) fail();
  }

  void finish() {
    zip_t* archive = archive_.release();
    if (zip_close(archive) == 0) return;
    archive_.reset(archive);
    fail();
  }

 private:
  [[noreturn]] void fail() const { throw Error("cannot write " + path_ + ": " + zip_strerror(archive_.get())); }

  std::string path_;
  std::deque<std::vector<std::uint8_t>> contents_;  // libzip reads them when it closes the file
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, &zip_discard};
};

/// Checks the header and the key, and gives the jar's cipher.
JarCipher cipherOf(const Bytes& header, const std::string& location, const Key& key) {
  const std::string failure = "cannot decrypt " + location + ": ";
  if (header.size() < kSaltAt || !header.text().starts_with(kMagic)) {
    throw SourceError(failure + "its header has been changed");
  }
  if (const std::uint8_t version = header.span()[kMagic.size()]; version != kVersion) {
    throw SourceError(failure + "its format is version " + std::to_string(version) + ", and only 1 is known here");
  }
  if (header.size() != kHeaderSize) throw SourceError(failure + "its header has been changed");
  JarCipher cipher(key, header.span().subspan(kSaltAt, JarCipher::kSaltSize));
  if (!std::equal(cipher.keyCheck().begin(), cipher.keyCheck().end(), header.begin() + kKeyCheckAt)) {
    throw SourceError(failure + "wrong key, or its header has been changed");
  }
  return cipher;
}

class DecryptedJar final : public ByteSource {
 public:
  DecryptedJar(std::shared_ptr<const ByteSource> jar, const Bytes& header, const Key& key)
      : jar_(std::move(jar)), cipher_(cipherOf(header, jar_->location(), key)), names_(namesOf(*jar_)) {
    std::erase(names_, vm::kEncryptionHeaderPath);
    if (!cipher_.unseal(header.span().subspan(kNamesSealAt), namesContext(names_))) {
      throw SourceError("cannot decrypt " + jar_->location() +
                        ": it has been changed, by adding, removing or renaming an entry");
    }
  }

  std::optional<Bytes> read(std::string_view path) const override {
    const std::optional<Bytes> sealed = path == vm::kEncryptionHeaderPath ? std::nullopt : jar_->read(path);
    if (!sealed) return std::nullopt;
    if (std::optional<Bytes> plain = cipher_.unseal(sealed->span(), path)) return plain;
    throw SourceError("cannot decrypt " + std::string(path) + " in " + location() + ": it has been changed");
  }

  std::string location() const override { return jar_->location(); }
  std::optional<Names> list() const override { return names_; }
  bool isArchive() const override { return true; }

 private:
  std::shared_ptr<const ByteSource> jar_;
  JarCipher cipher_;
  Names names_;
};

/// A jar whose header's name is damaged must not pass for a plain one, and give its ciphertext as classes.
void refuseMisnamedHeader(const ByteSource& jar) {
  const Names names = jar.list().value_or(Names{});
  if (names.empty() || names.front().size() != vm::kEncryptionHeaderPath.size()) return;
  const Bytes first = jar.read(names.front()).value_or(Bytes());
  if (first.size() == kHeaderSize && first.text().starts_with(kMagic)) {
    throw SourceError("cannot decrypt " + jar.location() + ": its header has been changed");
  }
}

}  // namespace

void encrypt(const ByteSource& plain, const std::string& path, const Key& key) {
  const Names names = namesOf(plain);
  if (std::find(names.begin(), names.end(), vm::kEncryptionHeaderPath) != names.end()) {
    throw SourceError(plain.location() + " is encrypted already");
  }
  std::vector<std::uint8_t> header(kKeyCheckAt);
  *std::copy(kMagic.begin(), kMagic.end(), header.begin()) = kVersion;
  fillRandomly(std::span(header).subspan(kSaltAt));
  const JarCipher cipher(key, std::span(header).subspan(kSaltAt));
  const std::vector<std::uint8_t> namesSeal = cipher.seal({}, namesContext(names));
  header.insert(header.end(), cipher.keyCheck().begin(), cipher.keyCheck().end());
  header.insert(header.end(), namesSeal.begin(), namesSeal.end());

  ZipWriter jar(path);
  jar.add(std::string(vm::kEncryptionHeaderPath), std::move(header));
  for (const std::string& name : names) {
    const std::optional<Bytes> content = plain.read(name);
    if (!content) throw SourceError(plain.location().append(" lists ").append(name).append(", but does not give it"));
    jar.add(name, cipher.seal(content->span(), name));
  }
  jar.finish();
}

std::shared_ptr<const ByteSource> decrypt(std::shared_ptr<const ByteSource> jar, const Key& key) {
  if (!jar) throw Error("cannot decrypt a null source");
  const std::optional<Bytes> header = jar->read(vm::kEncryptionHeaderPath);
  if (!header) throw SourceError("cannot decrypt " + jar->location() + ": it is not an encrypted jar");
  return std::make_shared<DecryptedJar>(std::move(jar), *header, key);
}

SourceHook decryption(const Key& key) {
  return {.wrap = [key](std::shared_ptr<const ByteSource> source) {
    if (!source->isArchive()) return source;
    if (source->read(vm::kEncryptionHeaderPath)) return decrypt(std::move(source), key);
    refuseMisnamedHeader(*source);
    return source;
  }};
}

}  // namespace classload::crypto
