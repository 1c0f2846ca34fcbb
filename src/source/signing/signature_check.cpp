#include "source/signing/signature_check.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "source/jar/zip_file.hpp"
#include "source/signing/jar_signatures.hpp"
#include "source/source_label.hpp"

namespace classload::vm {

/// An entry is not what was signed. The error carries what a TransformingSource needs to check the decoded entry.
/// It is in no unnamed namespace, since one shared library may throw it and another catch it.
struct AlteredEntry : SecurityException {
  explicit AlteredEntry(const SecurityException& error) : SecurityException(error) {}

  std::shared_ptr<const JarSignatures> signatures;
  std::shared_ptr<const std::string> path;
  Bytes content;
};

namespace {

void checkEntry(const std::shared_ptr<const JarSignatures>& signatures, std::string_view path, const Bytes& content) {
  std::string mismatch = signatures->mismatchOf(path, content);
  if (mismatch.empty()) return;
  AlteredEntry altered(signatures->alteration(std::move(mismatch)));
  altered.signatures = signatures;
  altered.path = std::make_shared<const std::string>(path);
  altered.content = content;
  throw std::move(altered);
}

}  // namespace

std::shared_ptr<const SignatureCheck> SignatureCheck::of(UncheckedJar jar) {
  if (std::ranges::none_of(jar.files, isSignatureBlock)) return nullptr;
  return std::make_shared<SignatureCheck>([jar = std::move(jar)] { return std::make_shared<JarSignatures>(jar); });
}

std::shared_ptr<const SignatureCheck> SignatureCheck::of(const ZipFile& zip) {
  return of({zip.location(), zip.namesInMetaInf(), [&zip](std::string_view path) {
               std::optional<FileContent> content = zip.read(path);
               return content ? std::optional(std::move(content->bytes)) : std::nullopt;
             }});
}

const ByteSource& SignatureCheck::beneathTransforms(const ByteSource& source) {
  const auto* transforming = dynamic_cast<const TransformingSource*>(&source);
  return transforming != nullptr ? beneathTransforms(*transforming->inner_) : source;
}

void SignatureCheck::check(std::string_view path, const Bytes& content) const {
  // A class path reads the manifest of each jar that it opens, also of one that it takes nothing from.
  if (!equalsIgnoringCase(path, kManifestPath)) checkEntry(signatures(), path, content);
}

SignerList SignatureCheck::signersOf(std::string_view path) const {
  return equalsIgnoringCase(path, kManifestPath) ? SignerList() : signatures()->signersOf(path);
}

// Reading may run a host's source, so no lock is held. Of two threads that both read, the first to finish wins.
std::shared_ptr<const JarSignatures> SignatureCheck::signatures() const {
  if (const std::lock_guard lock(mutex_); signatures_) return signatures_;
  std::shared_ptr<const JarSignatures> found = readSignatures_();
  const std::lock_guard lock(mutex_);
  if (!signatures_) signatures_ = std::move(found);
  return signatures_;
}

std::optional<Bytes> readTransformed(const ByteSource& source, std::string_view path,
                                     const TransformingSource::Transform& transform) {
  const auto transformed = [&](const Bytes& original) {
    std::optional<Bytes> result = transform(path, original);
    return result ? std::optional(SourceLabel::carryOver(original, std::move(*result))) : std::nullopt;
  };
  std::optional<Bytes> content;
  try {
    content = source.read(path);
  } catch (const AlteredEntry& altered) {
    if (*altered.path != path) throw;
    content = transformed(altered.content);
    if (content) checkEntry(altered.signatures, path, *content);
    return content;
  }
  return content ? transformed(*content) : std::nullopt;
}

}  // namespace classload::vm
