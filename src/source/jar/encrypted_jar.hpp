#pragma once

#include <classload/errors.hpp>

#include <string_view>

#include "source/signing/signed_source.hpp"

namespace classload::vm {

/// The entry that marks an encrypted jar (docs/encrypted-jars.md). The core knows it only to say that a key is needed.
inline constexpr std::string_view kEncryptionHeaderPath = "META-INF/classload-encryption";
inline constexpr std::string_view kNoKeyGiven = "the jar is encrypted, and no key was given";
/// Each encrypted file starts with this, so that a jar that has lost its header does not pass for a plain one.
inline constexpr std::string_view kEncryptedFileMark = "CLEJDATA";

/// Throws SourceError if `content`, which is from a jar with no encryption header, is an encrypted file.
inline void refuseEncryptedFile(const Bytes& content, const std::string& location) {
  if (!content.text().starts_with(kEncryptedFileMark)) return;
  throw SourceError("cannot decrypt " + location + ": it has been changed, by removing or renaming its header");
}

/// The files of an encrypted jar. The crypto component implements it, and it checks signatures as a JarSource does.
class DecryptedSource : public SignedSource {
 public:
  /// As JarSource::contains.
  virtual bool contains(std::string_view path) const = 0;
  /// As read(), for a caller that checks the signatures itself.
  virtual std::optional<Bytes> readUnchecked(std::string_view path) const = 0;
};

}  // namespace classload::vm
