#include "source/signing/signed_jar.hpp"

#include "source/signing/signature_check.hpp"
#include "source/signing/signed_source.hpp"

namespace classload::vm {
namespace {

/// `Checker` is the SignatureCheck or the SignedSource beneath the source, which keeps it alive.
template <class Checker>
class SignedJar final : public SignedSource {
 public:
  SignedJar(std::shared_ptr<const ByteSource> source, const Checker& checker)
      : source_(std::move(source)), checker_(checker) {}

  std::optional<Bytes> read(std::string_view path) const override { return source_->read(path); }
  SignerList signersOf(std::string_view path) const override { return checker_.signersOf(path); }
  const ByteSource& storedIn() const override { return *source_; }
  std::string location() const override { return source_->location(); }
  std::optional<std::vector<std::string>> list() const override { return source_->list(); }
  bool isArchive() const override { return source_->isArchive(); }

 private:
  std::shared_ptr<const ByteSource> source_;
  const Checker& checker_;
};

}  // namespace

std::shared_ptr<const ByteSource> withSignaturesChecked(std::shared_ptr<const ByteSource> source) {
  const ByteSource* beneath = &SignatureCheck::beneathTransforms(*source);
  if (const auto* jar = dynamic_cast<const JarSource*>(beneath)) {
    if (const SignatureCheck* check = SignatureCheck::of(*jar)) {
      return std::make_shared<SignedJar<SignatureCheck>>(std::move(source), *check);
    }
  } else if (const auto* checked = dynamic_cast<const SignedSource*>(beneath); checked && beneath != source.get()) {
    return std::make_shared<SignedJar<SignedSource>>(std::move(source), *checked);
  }
  return source;
}

}  // namespace classload::vm
