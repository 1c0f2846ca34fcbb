#pragma once

#include <classload/byte_source.hpp>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "source/crypto/signature_block.hpp"
#include "source/manifest.hpp"

namespace classload::crypto {

/// Whether `path` is that of a signature block.
bool isSignatureBlock(std::string_view path);
/// Whether `path` is that of a manifest, a signature file or a signature block, which no signature lists.
bool belongsToSignature(std::string_view path);

/// Who signed which entries of a jar, by the JAR File Specification: a block signs a signature file, which has digests
/// of the manifest, which has digests of the entries. Immutable. Messages are HotSpot's.
class JarSignatures {
 public:
  /// With `trusted`, only its signers count. Throws SecurityException if a signature does not fit the manifest.
  JarSignatures(const ByteSource& jar, const std::vector<std::string>& files, const TrustedCertificates* trusted);

  /// Throws SecurityException if the entry is signed, and `content` is not what was signed.
  void check(std::string_view path, const Bytes& content) const;
  /// As SignedSource::signersOf.
  std::string signersOf(std::string_view path) const;
  /// The manifest, if some signature counts.
  const vm::Manifest* signedManifest() const { return isSigned_ ? &*manifest_ : nullptr; }
  /// A signed entry that is not among `files`; empty if there is none.
  std::string missingEntry(std::vector<std::string> files) const;
  /// Why signatures did not count, a line each.
  const std::string& objections() const { return objections_; }

 private:
  void addSignature(const std::string& name, const Bytes& blockContent, const Bytes& signatureFile);
  void addEntries(const std::string& name, const vm::Manifest& signatureFile, const SignatureBlock& block);
  void object(const std::string& name, const std::string& reason);
  [[noreturn]] void refuse(std::string message) const;

  std::string location_;
  const TrustedCertificates* trusted_;
  std::optional<vm::Manifest> manifest_;
  bool isSigned_ = false;
  bool allowSha1_ = false;
  std::map<std::string, std::set<std::string>, std::less<>> signersByEntry_;  ///< certificates by fingerprint
  std::string objections_;
};

}  // namespace classload::crypto
