#include "source/signing/stated_signer.hpp"

#include <openssl/ts.h>

#include <ctime>

#include "base/ascii.hpp"
#include "source/signing/digests.hpp"
#include "source/signing/signature_block.hpp"

namespace classload::vm {
namespace {

void freeCertificates(STACK_OF(X509) * certificates) { sk_X509_pop_free(certificates, X509_free); }

Bytes encodingOf(const X509* certificate) {
  const int size = i2d_X509(certificate, nullptr);
  require(size > 0, "encode a certificate");
  std::vector<std::uint8_t> encoded(static_cast<std::size_t>(size));
  std::uint8_t* cursor = encoded.data();
  i2d_X509(certificate, &cursor);
  return encoded;
}

bool namesAsIssuer(const X509* certificate, const X509* issuer) {
  return X509_NAME_cmp(X509_get_issuer_name(certificate), X509_get_subject_name(issuer)) == 0;
}

/// The signer's certificate and then its issuers', as far as the block has them. As in the JDK, they are found by name
/// alone: whoever trusts a chain has to validate it.
std::vector<Bytes> chainOf(const SignatureBlock& block, const SignerInfo& signer) {
  const Owned<STACK_OF(X509), freeCertificates> held(CMS_get1_certs(block.message()));
  std::vector<const X509*> unused;
  for (int index = 0; index < sk_X509_num(held.get()); ++index) unused.push_back(sk_X509_value(held.get(), index));

  std::vector<Bytes> chain;
  for (const X509* current = signer.certificate();;) {
    chain.push_back(encodingOf(current));
    const auto issuer = std::ranges::find_if(unused, [&](const X509* each) { return namesAsIssuer(current, each); });
    if (namesAsIssuer(current, current) || issuer == unused.end()) return chain;
    current = *issuer;
    unused.erase(issuer);
  }
}

std::optional<std::chrono::sys_time<std::chrono::milliseconds>> timeOf(const ASN1_GENERALIZEDTIME* stated) {
  namespace chrono = std::chrono;
  std::tm parts{};
  if (ASN1_TIME_to_tm(stated, &parts) != 1) return std::nullopt;
  // OpenSSL drops the fraction of a second, as in "20240131120000.25Z".
  const std::string_view text = bytesOf(stated);
  int milliseconds = 0;
  if (std::size_t at = text.find('.'); at != std::string_view::npos) {
    for (int worth = 100; ++at < text.size() && isAsciiDigit(text[at]); worth /= 10) {
      milliseconds += (text[at] - '0') * worth;
    }
  }
  const chrono::sys_days day = chrono::year(parts.tm_year + 1900) / (parts.tm_mon + 1) / parts.tm_mday;
  return day + chrono::hours(parts.tm_hour) + chrono::minutes(parts.tm_min) + chrono::seconds(parts.tm_sec) +
         chrono::milliseconds(milliseconds);
}

/// RFC 3161, 2.4.2: the imprint is the digest of what has been stamped.
bool isTimestampOf(TS_TST_INFO* stamp, const Bytes& signature) {
  TS_MSG_IMPRINT* imprint = TS_TST_INFO_get_msg_imprint(stamp);
  const EVP_MD* algorithm = EVP_get_digestbyobj(TS_MSG_IMPRINT_get_algo(imprint)->algorithm);
  if (algorithm == nullptr) return false;
  const Owned<EVP_MD, EVP_MD_free> available(EVP_MD_fetch(nullptr, EVP_MD_get0_name(algorithm), nullptr));
  return available && bytesOf(TS_MSG_IMPRINT_get_msg(imprint)) == digestOf(algorithm, {signature.text()});
}

std::optional<CodeSigner::Timestamp> checkedTimestamp(const Bytes& token, const Bytes& signature) {
  const ErrorScope errors;
  std::optional<SignatureBlock> block = SignatureBlock::parse(token);
  if (!block || OBJ_obj2nid(CMS_get0_eContentType(block->message())) != NID_id_smime_ct_TSTInfo) return std::nullopt;
  const std::optional<Bytes> content = block->signatureFile();
  if (!content || block->verify(*content) != SignerInfo::Verdict::Valid) return std::nullopt;
  const Owned<TS_TST_INFO, TS_TST_INFO_free> stamp(d2i_TS_TST_INFO_bio(readerOf(content->text()).get(), nullptr));
  if (!stamp || !isTimestampOf(stamp.get(), signature)) return std::nullopt;
  const auto time = timeOf(TS_TST_INFO_get_time(stamp.get()));
  if (!time) return std::nullopt;
  return CodeSigner::Timestamp{*time, chainOf(*block, block->signers().front())};
}

}  // namespace

StatedSigner StatedSigner::of(const SignatureBlock& block, const SignerInfo& info) {
  return {{chainOf(block, info)}, Bytes::copyOf(info.timestampToken()), Bytes::copyOf(info.signature())};
}

CodeSigner StatedSigner::withCheckedTimestamp() const {
  if (timestampToken.empty()) return signer;
  return {signer.certificates, checkedTimestamp(timestampToken, signature)};
}

bool isCertificate(const Bytes& content) {
  const ErrorScope errors;
  const std::uint8_t* cursor = content.data();
  const Owned<X509, X509_free> parsed(d2i_X509(nullptr, &cursor, static_cast<long>(content.size())));
  return parsed && cursor == content.end();
}

}  // namespace classload::vm
