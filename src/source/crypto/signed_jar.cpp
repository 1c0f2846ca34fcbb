#include <classload/crypto.hpp>

#include <algorithm>
#include <mutex>

#include "source/ascii.hpp"
#include "source/crypto/jar_signatures.hpp"
#include "source/signed_source.hpp"

namespace classload::crypto {
namespace {

using Trust = std::shared_ptr<const TrustedCertificates>;

class VerifiedJar final : public vm::SignedSource {
 public:
  VerifiedJar(std::shared_ptr<const ByteSource> jar, Trust trusted)
      : jar_(std::move(jar)), trusted_(std::move(trusted)) {}

  std::optional<Bytes> read(std::string_view path) const override {
    std::optional<Bytes> content = jar_->read(path);
    if (!content) return std::nullopt;
    if (!belongsToSignature(path)) {
      signatures().check(path, *content);
      if (trusted_ && signersOf(path).empty()) refuseUnsigned(path);
    } else if (trusted_ && vm::equalsIgnoringCase(path, vm::kManifestPath)) {
      // Its Class-Path and Main-Class say what runs.
      const vm::Manifest* manifest = signatures().signedManifest();
      if (manifest == nullptr || manifest->content() != *content) refuseUnsigned(path);
    }
    return content;
  }

  std::string signersOf(std::string_view path) const override { return signatures().signersOf(path); }
  std::string location() const override { return jar_->location(); }
  std::optional<std::vector<std::string>> list() const override { return jar_->list(); }
  bool isArchive() const override { return jar_->isArchive(); }

 private:
  /// Worked out at the first read, as on HotSpot, so that a bad signature stops no search that passes the jar by.
  const JarSignatures& signatures() const {
    if (const std::lock_guard lock(mutex_); signatures_) return *signatures_;
    const std::vector<std::string> files = jar_->list().value_or(std::vector<std::string>{});
    auto found = std::make_unique<const JarSignatures>(*jar_, files, trusted_.get());
    if (const std::string missing = trusted_ ? found->missingEntry(files) : ""; !missing.empty()) {
      throw SecurityException("the signed entry " + missing + " has been removed from " + location());
    }
    const std::lock_guard lock(mutex_);
    if (!signatures_) signatures_ = std::move(found);
    return *signatures_;
  }

  [[noreturn]] void refuseUnsigned(std::string_view path) const {
    throw SecurityException(std::string(path) + " in " + location() + " is not signed by a trusted signer",
                            signatures().objections());
  }

  std::shared_ptr<const ByteSource> jar_;
  Trust trusted_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const JarSignatures> signatures_;
};

Trust trustOf(const Signers& required) {
  return required.certificates.empty() ? nullptr : std::make_shared<TrustedCertificates>(required.certificates);
}

bool isSigned(const ByteSource& source) {
  const std::optional<std::vector<std::string>> files = source.isArchive() ? source.list() : std::nullopt;
  return files && std::any_of(files->begin(), files->end(), isSignatureBlock);
}

std::shared_ptr<const ByteSource> verifyWith(std::shared_ptr<const ByteSource> jar, const Trust& trusted) {
  if (!jar) throw Error("cannot verify a null source");
  if (!trusted && !isSigned(*jar)) return jar;
  return std::make_shared<VerifiedJar>(std::move(jar), trusted);
}

}  // namespace

std::shared_ptr<const ByteSource> verify(std::shared_ptr<const ByteSource> jar, const Signers& required) {
  return verifyWith(std::move(jar), trustOf(required));
}

SourceHook signatures(const Signers& required) {
  return {.wrap = [trusted = trustOf(required)](std::shared_ptr<const ByteSource> source) {
    return verifyWith(std::move(source), trusted);
  }};
}

}  // namespace classload::crypto
