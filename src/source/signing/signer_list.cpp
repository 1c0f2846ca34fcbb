#include "source/signing/signer_list.hpp"

#include <algorithm>
#include <mutex>

#include "source/signing/stated_signer.hpp"

namespace classload::vm {
namespace {

std::vector<StatedSigner> statedAs(const std::vector<CodeSigner>& signers) {
  std::vector<StatedSigner> stated;
  stated.reserve(signers.size());
  for (const CodeSigner& signer : signers) stated.push_back({signer});
  return stated;
}

}  // namespace

struct SignerList::Content {
  std::vector<StatedSigner> stated;
  /// Those of all chains.
  std::vector<std::string_view> certificates;

  std::mutex mutex;
  /// Empty until it is asked for.
  std::vector<CodeSigner> checked;
};

SignerList::SignerList(std::vector<StatedSigner> signers) {
  if (signers.empty()) return;
  content_ = std::make_shared<Content>();
  content_->stated = std::move(signers);
  for (const StatedSigner& each : content_->stated) {
    for (const Bytes& certificate : each.signer.certificates) content_->certificates.push_back(certificate.text());
  }
}

SignerList::SignerList(const std::vector<CodeSigner>& signers) : SignerList(statedAs(signers)) {}

SignerList SignerList::followedBy(const SignerList& others) const {
  if (empty() || others.empty()) return empty() ? others : *this;
  std::vector<StatedSigner> all = content_->stated;
  for (const StatedSigner& each : others.content_->stated) all.push_back(each);
  return SignerList(std::move(all));
}

const std::vector<CodeSigner>& SignerList::codeSigners() const {
  static const std::vector<CodeSigner> kNobody;
  if (empty()) return kNobody;
  const std::lock_guard guard(content_->mutex);
  if (content_->checked.empty()) {
    std::vector<CodeSigner> checked;
    for (const StatedSigner& each : content_->stated) checked.push_back(each.withCheckedTimestamp());
    content_->checked = std::move(checked);
  }
  return content_->checked;
}

bool SignerList::hasCertificatesOf(const SignerList& other) const {
  if (empty() || other.empty()) return false;
  const auto isWithin = [](const Content& some, const Content& all) {
    return std::ranges::all_of(some.certificates,
                               [&](std::string_view each) { return std::ranges::count(all.certificates, each) != 0; });
  };
  return content_->certificates.size() == other.content_->certificates.size() && isWithin(*content_, *other.content_) &&
         isWithin(*other.content_, *content_);
}

}  // namespace classload::vm
