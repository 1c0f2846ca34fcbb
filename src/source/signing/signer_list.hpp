#pragma once

#include <memory>
#include <vector>

namespace classload {
struct CodeSigner;
}

namespace classload::vm {

struct StatedSigner;

/// Who signed a file, in the order of the signatures. It is an immutable value, and copies share their content.
class SignerList {
 public:
  /// Nobody.
  SignerList() = default;
  explicit SignerList(std::vector<StatedSigner> signers);
  /// For signers that the host or Java code names.
  explicit SignerList(const std::vector<CodeSigner>& signers);

  bool empty() const { return content_ == nullptr; }
  SignerList followedBy(const SignerList& others) const;
  /// The first call checks the timestamps, which loading has no need of. One that does not hold is left out.
  const std::vector<CodeSigner>& codeSigners() const;
  /// The same for all copies, and for no other list that is alive.
  const void* identity() const { return content_.get(); }

  /// As ClassLoader.checkCerts: whether their chains have the same certificates, in any order.
  friend bool operator==(const SignerList& one, const SignerList& other) {
    return one.content_ == other.content_ || one.hasCertificatesOf(other);
  }

 private:
  struct Content;

  bool hasCertificatesOf(const SignerList& other) const;

  std::shared_ptr<Content> content_;
};

}  // namespace classload::vm
