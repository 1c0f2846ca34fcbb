#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "source/jar/manifest.hpp"
#include "source/signing/digests.hpp"
#include "source/signing/signature_block.hpp"
#include "source/signing/signature_check.hpp"

namespace classload::vm {

/// Whether `path` is that of a signature block.
bool isSignatureBlock(std::string_view path);
/// Whether `path` is that of a manifest, a signature file or a signature block, which jarsigner does not sign.
bool belongsToSignature(std::string_view path);

/// Who signed which entries of a jar, by the JAR File Specification: a block signs a signature file, which has digests
/// of the manifest, which has digests of the entries. Immutable. Messages are HotSpot's.
class JarSignatures {
 public:
  /// Says why a block's signers are not trusted; empty if they are.
  using Trust = std::function<std::string(const SignatureBlock&)>;

  /// With `trust`, only the signers that it accepts count. Throws SecurityException if a signature does not fit the
  /// manifest, and SourceError if a signed jar's manifest is malformed.
  explicit JarSignatures(const UncheckedJar& jar, const Trust& trust = nullptr);
  JarSignatures(const JarSignatures&) = delete;
  JarSignatures& operator=(const JarSignatures&) = delete;

  /// Why `content` is not what was signed at `path`; empty if it is, or if the entry is not signed.
  std::string mismatchOf(std::string_view path, const Bytes& content) const;
  /// As SignedSource::signersOf.
  SignerList signersOf(std::string_view path) const;
  /// The manifest, if some signature counts.
  const Manifest* signedManifest() const { return isSigned_ ? &*manifest_ : nullptr; }
  /// A signed entry that is not among `files`; empty if there is none.
  std::string missingEntry(const std::vector<std::string>& files) const;
  /// Why signatures did not count, a line each.
  const std::string& objections() const { return objections_; }
  /// The error for a jar that is not as it was signed.
  SecurityException alteration(std::string message) const;

 private:
  struct SignedEntry {
    SignerList signers;
    DigestPolicy policy = DigestPolicy::WithoutSha1;
    std::set<const Manifest::Section*> sections;  ///< the manifest's that were signed for it; nearly always one
  };

  void addBlock(const UncheckedJar& jar, const std::string& path, const Trust& trust);
  void addSignature(const std::string& name, SignatureBlock& block, const Bytes& signatureFile, const Trust& trust);
  void addEntries(const std::string& name, const Manifest& signatureFile, const SignedEntry& signature);
  bool coversSection(const std::string& entry, const Manifest::Section& digests, DigestPolicy policy) const;
  static StatedDigests digestsOf(const SignedEntry& entry);
  void object(const std::string& name, const std::string& reason);

  std::string location_;
  std::optional<Manifest> manifest_;
  bool isSigned_ = false;
  std::map<std::string, SignedEntry, std::less<>> entries_;
  std::string objections_;
};

}  // namespace classload::vm
