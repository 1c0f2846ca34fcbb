#include <classload/crypto.hpp>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/text.hpp"
#include "source/ascii.hpp"
#include "source/crypto/jar_signatures.hpp"

namespace classload::crypto {
namespace {

using Trust = std::shared_ptr<const TrustedCertificates>;

class VerifiedJar final : public ByteSource {
 public:
  VerifiedJar(std::shared_ptr<const ByteSource> jar, Trust trusted)
      : jar_(std::move(jar)), trusted_(std::move(trusted)) {}

  std::optional<Bytes> read(std::string_view path) const override {
    std::optional<Bytes> content = jar_->read(path);
    if (!content) return std::nullopt;
    if (!belongsToSignature(path)) {
      checkEntry(path, *content);
    } else if (trusted_ && vm::equalsIgnoringCase(path, vm::kManifestPath)) {
      // Its Class-Path and Main-Class say what runs.
      const vm::Manifest* manifest = signatures().signedManifest();
      if (manifest == nullptr || manifest->content() != *content) refuseUnsigned(path);
    }
    return content;
  }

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

  void checkEntry(std::string_view path, const Bytes& content) const {
    const std::vector<int> signers = signatures().signersOf(path, content);
    if (trusted_ && signers.empty()) refuseUnsigned(path);
    if (path.ends_with(".class")) checkPackage(path, signers);
  }

  /// As ClassLoader.checkCerts: the first class of a package settles its signers, so none can be slipped in.
  void checkPackage(std::string_view path, const std::vector<int>& signers) const {
    std::unique_lock lock(mutex_);
    if (signersByPackage_.try_emplace(std::string(vm::packageOf(path)), signers).first->second == signers) return;
    lock.unlock();
    std::string name(path.substr(0, path.rfind('.')));
    std::replace(name.begin(), name.end(), '/', '.');
    throw SecurityException(
        "class \"" + name +
            "\"'s signer information does not match signer information of other classes in the same package",
        "a class has been added to " + location() + " since it was signed");
  }

  [[noreturn]] void refuseUnsigned(std::string_view path) const {
    throw SecurityException(std::string(path) + " in " + location() + " is not signed by a trusted signer",
                            signatures().objections());
  }

  std::shared_ptr<const ByteSource> jar_;
  Trust trusted_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const JarSignatures> signatures_;
  mutable std::map<std::string, std::vector<int>> signersByPackage_;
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
