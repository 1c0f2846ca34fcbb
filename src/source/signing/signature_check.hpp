#pragma once

#include <classload/sources.hpp>

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "source/signing/signer_list.hpp"

namespace classload::vm {

class JarSignatures;

/// A jar as it is stored, from which its signatures are read.
struct UncheckedJar {
  std::string location;
  std::vector<std::string> files;  ///< at least those in META-INF
  std::function<std::optional<Bytes>(std::string_view path)> read;
};

/// Checks the entries of a signed jar as they are read. Any thread may call it.
class SignatureCheck {
 public:
  using ReadSignatures = std::function<std::shared_ptr<const JarSignatures>()>;

  /// The signatures are read for the first entry, as on HotSpot, so a bad one stops no search that passes the jar by.
  explicit SignatureCheck(ReadSignatures readSignatures) : readSignatures_(std::move(readSignatures)) {}

  /// Null if `jar` has no signature block.
  static std::shared_ptr<const SignatureCheck> of(UncheckedJar jar);
  /// The same for `zip`, which must outlive the check.
  static std::shared_ptr<const SignatureCheck> of(const ZipFile& zip);
  /// The check that `jar` makes; null if it is not signed.
  static const SignatureCheck* of(const JarSource& jar) { return jar.signatures_.get(); }
  /// `source`, or what it reads from if it is a TransformingSource.
  static const ByteSource& beneathTransforms(const ByteSource& source);

  /// Throws SecurityException if the entry is signed, and `content` is not what was signed.
  void check(std::string_view path, const Bytes& content) const;
  /// As SignedSource::signersOf.
  SignerList signersOf(std::string_view path) const;
  /// Throws as the constructor of JarSignatures does.
  std::shared_ptr<const JarSignatures> signatures() const;

 private:
  ReadSignatures readSignatures_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const JarSignatures> signatures_;
};

/// What `transform` makes of the file at `path` in `source`. A signed entry must be as it was signed either before the
/// transform or after it: a host may instrument signed classes, and it may decode classes that were signed first.
/// The result keeps the file's SourceLabel.
std::optional<Bytes> readTransformed(const ByteSource& source, std::string_view path,
                                     const TransformingSource::Transform& transform);

}  // namespace classload::vm
