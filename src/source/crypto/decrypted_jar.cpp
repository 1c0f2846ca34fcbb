#include "source/crypto/decrypted_jar.hpp"

#include <algorithm>

#include "source/jar/manifest.hpp"

namespace classload::crypto {
namespace {

/// Empty if the file is missing or damaged: in a plain jar, that is an error only for whoever reads it.
Bytes sampleOf(const ByteSource& jar, std::string_view path) {
  try {
    return jar.read(path).value_or(Bytes());
  } catch (const Error&) {
    return {};
  }
}

/// An encrypted jar that has lost its header must not pass for a plain one, and give ciphertext as its files.
void refuseLostHeader(const ByteSource& jar) {
  const std::vector<std::string> files = jar.list().value_or(std::vector<std::string>{});
  if (files.empty()) return;
  // Any file has the mark, so one that is small will do.
  const auto small = std::find_if(files.begin(), files.end(), [](const std::string& file) {
    return file == vm::kManifestPath || file.ends_with(".class");
  });
  vm::refuseEncryptedFile(sampleOf(jar, small != files.end() ? *small : files.back()), jar.location());

  // Version 1 has no mark, but its header comes first.
  if (files.front().size() == vm::kEncryptionHeaderPath.size() &&
      EncryptionHeader::resemblesVersion1(sampleOf(jar, files.front()))) {
    throw SourceError("cannot decrypt " + jar.location() + ": its header has been changed");
  }
}

}  // namespace

DecryptedJar::DecryptedJar(std::shared_ptr<const ByteSource> jar, Bytes header, const Key& key)
    : jar_(std::move(jar)),
      header_(key, std::move(header), *jar_),
      names_(header_.names().begin(), header_.names().end()),
      signatures_(vm::SignatureCheck::of(
          {jar_->location(), fileNames(), [this](std::string_view path) { return readUnchecked(path); }})) {}

std::optional<Bytes> DecryptedJar::read(std::string_view path) const {
  std::optional<Bytes> content = readUnchecked(path);
  if (!content) return std::nullopt;
  content = labeler_.label(*this, path, std::move(*content), signersOf(path));
  if (signatures_) signatures_->check(path, *content);
  return content;
}

std::optional<Bytes> DecryptedJar::readUnchecked(std::string_view path) const {
  if (path.ends_with('/') || !contains(path)) return std::nullopt;
  if (std::optional<Bytes> plain = header_.decryptFile(path, jar_->read(path).value_or(Bytes()))) return plain;
  throw SourceError("cannot decrypt " + std::string(path) + " in " + location() + ": it has been changed");
}

vm::SignerList DecryptedJar::signersOf(std::string_view path) const {
  return signatures_ ? signatures_->signersOf(path) : vm::SignerList();
}

std::vector<std::string> DecryptedJar::fileNames() const {
  std::vector<std::string> files = header_.names();
  std::erase_if(files, [](const std::string& name) { return name.ends_with('/'); });
  return files;
}

std::shared_ptr<const ByteSource> decrypt(std::shared_ptr<const ByteSource> jar, const Key& key) {
  if (!jar) throw Error("cannot decrypt a null source");
  std::optional<Bytes> header = jar->read(vm::kEncryptionHeaderPath);
  if (header) return std::make_shared<DecryptedJar>(std::move(jar), std::move(*header), key);
  refuseLostHeader(*jar);
  throw SourceError("cannot decrypt " + jar->location() + ": it is not an encrypted jar");
}

SourceHook decryption(const Key& key) {
  return {.wrap = [key](std::shared_ptr<const ByteSource> source) -> std::shared_ptr<const ByteSource> {
    if (!source->isArchive()) return source;
    if (std::optional<Bytes> header = source->read(vm::kEncryptionHeaderPath)) {
      return std::make_shared<DecryptedJar>(std::move(source), std::move(*header), key);
    }
    refuseLostHeader(*source);
    return source;
  }};
}

}  // namespace classload::crypto
