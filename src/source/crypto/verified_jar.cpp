#include <classload/crypto.hpp>

#include <algorithm>

#include "base/ascii.hpp"
#include "source/crypto/trusted_certificates.hpp"
#include "source/jar/encrypted_jar.hpp"
#include "source/jar/zip_file.hpp"
#include "source/signing/jar_signatures.hpp"
#include "source/signing/signed_jar.hpp"
#include "source/signing/signed_source.hpp"
#include "source/source_label.hpp"

namespace classload::crypto {
namespace {

using Trust = vm::JarSignatures::Trust;

/// Reads past the check that the library's own jars make, so that no entry is digested twice.
std::optional<Bytes> readUnchecked(const ByteSource& source, std::string_view path) {
  if (const auto* decrypted = dynamic_cast<const vm::DecryptedSource*>(&source)) return decrypted->readUnchecked(path);
  const auto* jar = dynamic_cast<const JarSource*>(&source);
  if (jar == nullptr) return source.read(path);
  std::optional<vm::FileContent> content = vm::ZipFile::of(*jar).read(path);
  return content ? std::optional(std::move(content->bytes)) : std::nullopt;
}

/// Checks the signatures of any source. With a Trust, it also refuses what no trusted signer has signed.
class VerifiedJar final : public vm::SignedSource {
 public:
  VerifiedJar(std::shared_ptr<const ByteSource> jar, Trust trust) : jar_(std::move(jar)), trust_(std::move(trust)) {}

  std::optional<Bytes> read(std::string_view path) const override {
    std::optional<Bytes> content = readUnchecked(*jar_, path);
    if (!content) return std::nullopt;
    content = labeler_.label(*this, path, std::move(*content), signersOf(path));
    check_.check(path, *content);
    if (trust_ && !isJdkCode(path, *content)) {
      throw SecurityException(std::string(path) + " in " + location() + " is not signed by a trusted signer",
                              check_.signatures()->objections());
    }
    return content;
  }

  vm::SignerList signersOf(std::string_view path) const override { return check_.signersOf(path); }
  const ByteSource& storedIn() const override { return *jar_; }
  std::string location() const override { return jar_->location(); }
  std::optional<std::vector<std::string>> list() const override { return jar_->list(); }
  bool isArchive() const override { return jar_->isArchive(); }

 private:
  bool isJdkCode(std::string_view path, const Bytes& content) const {
    if (!vm::equalsIgnoringCase(path, vm::kManifestPath)) {
      return vm::belongsToSignature(path) || !signersOf(path).empty();
    }
    // Its Class-Path and Main-Class say what runs.
    const vm::Manifest* manifest = check_.signatures()->signedManifest();
    return manifest != nullptr && manifest->content() == content;
  }

  std::shared_ptr<const vm::JarSignatures> readSignatures() const {
    const vm::UncheckedJar jar{location(), jar_->list().value_or(std::vector<std::string>{}),
                               [this](std::string_view path) { return readUnchecked(*jar_, path); }};
    auto found = std::make_shared<const vm::JarSignatures>(jar, trust_);
    if (const std::string missing = trust_ ? found->missingEntry(jar.files) : ""; !missing.empty()) {
      throw SecurityException("the signed entry " + missing + " has been removed from " + location());
    }
    return found;
  }

  std::shared_ptr<const ByteSource> jar_;
  Trust trust_;
  vm::SignatureCheck check_{[this] { return readSignatures(); }};
  vm::SourceLabeler labeler_;
};

Trust trustOf(const Signers& required) {
  if (required.certificates.empty()) return nullptr;
  return [trusted = std::make_shared<const TrustedCertificates>(required.certificates)](
             const vm::SignatureBlock& block) { return trusted->objectionTo(block); };
}

bool isSigned(const ByteSource& source) {
  const std::optional<std::vector<std::string>> files = source.isArchive() ? source.list() : std::nullopt;
  return files && std::any_of(files->begin(), files->end(), vm::isSignatureBlock);
}

std::shared_ptr<const ByteSource> verifyWith(std::shared_ptr<const ByteSource> jar, const Trust& trust) {
  if (!jar) throw Error("cannot verify a null source");
  if (!trust) {
    if (dynamic_cast<const JarSource*>(jar.get()) != nullptr) return vm::withSignaturesChecked(std::move(jar));
    if (dynamic_cast<const vm::SignedSource*>(jar.get()) != nullptr || !isSigned(*jar)) return jar;
  }
  return std::make_shared<VerifiedJar>(std::move(jar), trust);
}

}  // namespace

std::shared_ptr<const ByteSource> verify(std::shared_ptr<const ByteSource> jar, const Signers& required) {
  return verifyWith(std::move(jar), trustOf(required));
}

SourceHook signatures(const Signers& required) {
  return {.wrap = [trust = trustOf(required)](std::shared_ptr<const ByteSource> source) {
    return verifyWith(std::move(source), trust);
  }};
}

}  // namespace classload::crypto
