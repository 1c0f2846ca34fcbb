#include <classload/crypto.hpp>

#include <algorithm>
#include <unordered_set>

#include "source/crypto/decrypted_jar.hpp"
#include "source/crypto/zip_builder.hpp"
#include "source/file_writer.hpp"
#include "source/jar/zip_file.hpp"

namespace classload::crypto {
namespace {

/// `files` with each folder before its first file, as the `jar` tool writes them.
EntryNames withFolders(const EntryNames& files) {
  EntryNames names;
  std::unordered_set<std::string_view> folders;
  for (const std::string_view file : files) {
    for (std::size_t slash = file.find('/'); slash != std::string_view::npos; slash = file.find('/', slash + 1)) {
      if (const auto [folder, isNew] = folders.insert(file.substr(0, slash + 1)); isNew) names.emplace_back(*folder);
    }
    if (!file.ends_with('/')) names.emplace_back(file);
  }
  return names;
}

/// A source as encrypt() reads it: with its folders, and with the checksums checked if it comes from a jar.
class PlainJar {
 public:
  explicit PlainJar(const ByteSource& source)
      : source_(source),
        origin_(vm::SignatureCheck::beneathTransforms(source)),
        jar_(dynamic_cast<const JarSource*>(&origin_)) {}

  EntryNames names() const {
    if (const auto* decrypted = dynamic_cast<const DecryptedJar*>(&origin_)) return decrypted->entryNames();
    return jar_ != nullptr ? namesInJar() : withFolders(entryNamesOf(source_));
  }

  Bytes read(const std::string& name) const {
    // A damaged file that we sealed would pass for a good one ever after.
    std::optional<Bytes> content;
    if (jar_ != nullptr) content = vm::ZipFile::of(*jar_).readChecked(jar_->contains(name) ? name : name + '/');
    if (name.ends_with('/')) return {};
    if (jar_ != &source_) content = source_.read(name);
    if (!content) throw SourceError(source_.location() + " lists " + name + ", but does not give it");
    return std::move(*content);
  }

 private:
  /// A class that is stored under a folder's name, as some obfuscators do it, becomes the file that the JDK takes it
  /// for.
  EntryNames namesInJar() const {
    const EntryNames files = vm::ZipFile::of(*jar_).fileNames();
    const std::unordered_set<std::string_view> known(files.begin(), files.end());
    EntryNames names = entryNamesOf(*jar_);
    for (std::string& name : names) {
      if (!name.ends_with('/')) continue;
      const std::string_view file(name.data(), name.size() - 1);
      if (known.contains(file) && !jar_->contains(file)) name.pop_back();
    }
    return names;
  }

  const ByteSource& source_;
  const ByteSource& origin_;
  const JarSource* jar_;
};

void checkNames(const EntryNames& names, const std::string& location) {
  if (std::ranges::count(names, vm::kEncryptionHeaderPath) != 0) throw SourceError(location + " is encrypted already");
  if (std::ranges::any_of(names, [](const std::string& name) { return name.find('\0') != std::string::npos; })) {
    throw SourceError("cannot encrypt " + location + ": the name of an entry holds a zero byte");
  }
}

bool isEncryptedJar(const std::string& path) { return JarSource(path).contains(vm::kEncryptionHeaderPath); }

}  // namespace

void encrypt(const ByteSource& plain, const std::string& path, const Key& key, Overwrite overwrite) {
  const PlainJar input(plain);
  const EncryptionHeader header(key, input.names());
  checkNames(header.names(), plain.location());
  const vm::FileWriter output(path, {"an encrypted jar", isEncryptedJar}, overwrite == Overwrite::AnyFile);

  ZipBuilder jar;
  jar.add(std::string(vm::kEncryptionHeaderPath), header.content());
  for (const std::string& name : header.names()) {
    const Bytes content = input.read(name);
    jar.add(name, name.ends_with('/') ? Bytes() : Bytes(header.encryptFile(name, content)));
  }
  output.write(std::move(jar).finish());
}

}  // namespace classload::crypto
