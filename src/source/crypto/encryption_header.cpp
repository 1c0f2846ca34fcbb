#include "source/crypto/encryption_header.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "source/jar/encrypted_jar.hpp"
#include "source/jar/zip_file.hpp"

namespace classload::crypto {
namespace {

constexpr std::string_view kMagic = "CLEJ";
constexpr std::uint8_t kLatestVersion = 2;
constexpr std::size_t kSaltAt = kMagic.size() + 1;
constexpr std::size_t kKeyCheckAt = kSaltAt + JarCipher::kSaltSize;
constexpr std::size_t kNamesAt = kKeyCheckAt + JarCipher::kKeyCheckSize;
constexpr std::size_t kVersion1Size = kNamesAt + JarCipher::kNonceSize + JarCipher::kTagSize;

constexpr std::string_view kEndOfName{"\0", 1};
/// It starts with a zero byte, so it is no file's name.
constexpr std::string_view kNamesContext{"\0\2", 2};

std::string joinNames(const EntryNames& names) {
  std::string text;
  for (const std::string& name : names) text.append(name).append(kEndOfName);
  return text;
}

EntryNames sortedNames(EntryNames names) {
  std::sort(names.begin(), names.end());
  return names;
}

EntryNames withoutFolders(EntryNames names) {
  std::erase_if(names, [](const std::string& name) { return name.ends_with('/'); });
  return names;
}

/// A new header up to the end of its salt.
Bytes startHeader() {
  std::vector<std::uint8_t> start(kKeyCheckAt);
  *std::copy(kMagic.begin(), kMagic.end(), start.begin()) = kLatestVersion;
  fillRandomly(std::span(start).subspan(kSaltAt));
  return start;
}

[[noreturn]] void refuseToDecrypt(const ByteSource& jar, std::string_view reason) {
  throw SourceError(vm::concat("cannot decrypt ", jar.location(), ": ", reason));
}

/// Checks the header's form and the key, and gives the jar's cipher.
JarCipher cipherOf(const Key& key, const Bytes& header, const ByteSource& jar) {
  if (header.size() < kSaltAt || !header.text().starts_with(kMagic))
    refuseToDecrypt(jar, "its header has been changed");
  if (const int version = header.span()[kMagic.size()]; version > kLatestVersion) {
    refuseToDecrypt(jar, vm::concat("its format is version ", version, ", and only 1 and 2 are known here"));
  } else if (version == 0 || header.size() < kVersion1Size) {
    refuseToDecrypt(jar, "its header has been changed");
  }
  JarCipher cipher(key, header.span().subspan(kSaltAt, JarCipher::kSaltSize));
  if (!std::equal(cipher.keyCheck().begin(), cipher.keyCheck().end(), header.begin() + kKeyCheckAt)) {
    refuseToDecrypt(jar, "wrong key, or its header has been changed");
  }
  return cipher;
}

}  // namespace

EntryNames entryNamesOf(const ByteSource& source) {
  if (const auto* jar = dynamic_cast<const JarSource*>(&source)) return vm::ZipFile::of(*jar).entryNames();
  std::optional<EntryNames> names = source.list();
  if (!names) throw SourceError(source.location() + " cannot list its files, as encryption needs");
  return std::move(*names);
}

EncryptionHeader::EncryptionHeader(const Key& key, EntryNames names)
    : content_(startHeader()), cipher_(key, content_.span().subspan(kSaltAt)), names_(std::move(names)) {
  const std::vector<std::uint8_t> sealedNames = cipher_.seal(Bytes::copyOf(joinNames(names_)).span(), kNamesContext);
  std::vector<std::uint8_t> whole(content_.begin(), content_.end());
  whole.insert(whole.end(), cipher_.keyCheck().begin(), cipher_.keyCheck().end());
  whole.insert(whole.end(), sealedNames.begin(), sealedNames.end());
  content_ = std::move(whole);
}

EncryptionHeader::EncryptionHeader(const Key& key, Bytes content, const ByteSource& jar)
    : content_(std::move(content)), cipher_(cipherOf(key, content_, jar)) {
  if (!readNames(jar)) refuseToDecrypt(jar, "it has been changed, by adding, removing or renaming an entry");
}

/// Sets `names_`, and tells whether `jar` has just those entries.
bool EncryptionHeader::readNames(const ByteSource& jar) {
  EntryNames present = entryNamesOf(jar);
  std::erase(present, vm::kEncryptionHeaderPath);
  const std::span<const std::uint8_t> sealed = content_.span().subspan(kNamesAt);
  if (version() == 1) {
    names_ = withoutFolders(std::move(present));
    return cipher_.unseal(sealed, vm::concat(kEndOfName, joinNames(sortedNames(names_)))).has_value();
  }

  const std::optional<Bytes> text = cipher_.unseal(sealed, kNamesContext);
  if (!text) refuseToDecrypt(jar, "its header has been changed");
  for (const std::string_view name : vm::splitAtAny(text->text(), kEndOfName)) names_.emplace_back(name);
  names_.pop_back();
  const bool listsFolders = dynamic_cast<const JarSource*>(&jar) != nullptr;
  return sortedNames(std::move(present)) == sortedNames(listsFolders ? names_ : withoutFolders(names_));
}

bool EncryptionHeader::resemblesVersion1(const Bytes& content) {
  return content.size() == kVersion1Size && content.text().starts_with(kMagic);
}

std::uint8_t EncryptionHeader::version() const { return content_.span()[kMagic.size()]; }

std::vector<std::uint8_t> EncryptionHeader::encryptFile(std::string_view name, const Bytes& plain) const {
  std::vector<std::uint8_t> stored = cipher_.seal(plain.span(), name);
  stored.insert(stored.begin(), vm::kEncryptedFileMark.begin(), vm::kEncryptedFileMark.end());
  return stored;
}

std::optional<Bytes> EncryptionHeader::decryptFile(std::string_view name, const Bytes& stored) const {
  const std::string_view mark = version() == 1 ? "" : vm::kEncryptedFileMark;
  return stored.text().starts_with(mark) ? cipher_.unseal(stored.span().subspan(mark.size()), name) : std::nullopt;
}

}  // namespace classload::crypto
