#include "source/signing/signature_block.hpp"

namespace classload::vm {

std::optional<SignatureBlock> SignatureBlock::parse(const Bytes& content) {
  const ErrorScope errors;
  SignatureBlock block(d2i_CMS_bio(readerOf(content.text()).get(), nullptr));
  if (!block.message_ || OBJ_obj2nid(CMS_get0_type(block.message())) != NID_pkcs7_signed) return std::nullopt;
  CMS_set1_signers_certs(block.message(), nullptr, 0);
  STACK_OF(CMS_SignerInfo)* infos = CMS_get0_SignerInfos(block.message());
  for (int index = 0; index < sk_CMS_SignerInfo_num(infos); ++index) {
    block.signers_.emplace_back(sk_CMS_SignerInfo_value(infos, index));
  }
  return block;
}

std::optional<Bytes> SignatureBlock::signatureFile() const {
  const ASN1_OCTET_STRING* content = *CMS_get0_content(message());
  return content != nullptr ? std::optional(Bytes::copyOf(bytesOf(content))) : std::nullopt;
}

SignerInfo::Verdict SignatureBlock::verify(const Bytes& signatureFile) {
  using Verdict = SignerInfo::Verdict;
  const ErrorScope errors;
  for (const SignerInfo& signer : std::exchange(signers_, {})) {
    const Verdict verdict = signer.verify(signatureFile.text(), CMS_get0_eContentType(message()));
    if (verdict == Verdict::Unknown || verdict == Verdict::Unsupported) {
      signers_ = {signer};
      return verdict;
    }
    if (verdict == Verdict::Valid) signers_.push_back(signer);
  }
  return signers_.empty() ? Verdict::Invalid : Verdict::Valid;
}

}  // namespace classload::vm
