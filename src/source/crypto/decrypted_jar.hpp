#pragma once

#include <unordered_set>

#include "source/crypto/encryption_header.hpp"
#include "source/jar/encrypted_jar.hpp"
#include "source/signing/signature_check.hpp"
#include "source/source_label.hpp"

namespace classload::crypto {

/// An encrypted jar, read as the plain one that it was made from.
class DecryptedJar final : public vm::DecryptedSource {
 public:
  /// Throws as EncryptionHeader does.
  DecryptedJar(std::shared_ptr<const ByteSource> jar, Bytes header, const Key& key);

  std::optional<Bytes> read(std::string_view path) const override;
  std::optional<Bytes> readUnchecked(std::string_view path) const override;
  vm::SignerList signersOf(std::string_view path) const override;
  const ByteSource& storedIn() const override { return *jar_; }
  std::string location() const override { return jar_->location(); }
  std::optional<std::vector<std::string>> list() const override { return fileNames(); }
  bool isArchive() const override { return true; }
  bool contains(std::string_view path) const override { return names_.contains(path); }

  const EntryNames& entryNames() const { return header_.names(); }

 private:
  std::vector<std::string> fileNames() const;

  std::shared_ptr<const ByteSource> jar_;
  EncryptionHeader header_;
  std::unordered_set<std::string_view> names_;
  std::shared_ptr<const vm::SignatureCheck> signatures_;  ///< null unless the plain jar is signed
  vm::SourceLabeler labeler_;
};

}  // namespace classload::crypto
