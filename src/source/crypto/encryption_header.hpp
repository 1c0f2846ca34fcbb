#pragma once

#include <string>
#include <vector>

#include "source/crypto/jar_cipher.hpp"

namespace classload::crypto {

/// Names of a jar's entries, in the jar's order. A folder's name ends in '/'.
using EntryNames = std::vector<std::string>;

/// The files of `source`, and its folders if it is a JarSource. Throws SourceError if it cannot list them.
EntryNames entryNamesOf(const ByteSource& source);

/// The header of an encrypted jar, as docs/encrypted-jars.md describes it. Immutable.
class EncryptionHeader {
 public:
  /// The header for a new jar of these entries.
  EncryptionHeader(const Key& key, EntryNames names);
  /// Reads `content`, which is the header of `jar`. Throws SourceError if the key is wrong, if the header has been
  /// changed, or if the jar's entries are not those that it names.
  EncryptionHeader(const Key& key, Bytes content, const ByteSource& jar);

  /// Whether `content` looks like a header of version 1.
  static bool resemblesVersion1(const Bytes& content);

  const Bytes& content() const { return content_; }
  /// The entries of the plain jar. Version 1 has no folders.
  const EntryNames& names() const { return names_; }

  /// What the encrypted jar holds for a file of the plain one.
  std::vector<std::uint8_t> encryptFile(std::string_view name, const Bytes& plain) const;
  /// Nullopt unless `stored` is just what encryptFile() gave for this name.
  std::optional<Bytes> decryptFile(std::string_view name, const Bytes& stored) const;

 private:
  std::uint8_t version() const;
  bool readNames(const ByteSource& jar);

  Bytes content_;
  JarCipher cipher_;
  EntryNames names_;
};

}  // namespace classload::crypto
