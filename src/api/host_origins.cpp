#include "api/host_origins.hpp"

#include <classload/errors.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "base/url.hpp"
#include "source/signing/stated_signer.hpp"
#include "source/source_label.hpp"

namespace classload::vm {
namespace {

void requireChain(const std::vector<Bytes>& certificates, std::string_view owner) {
  if (certificates.empty()) throw Error(concat(owner, " of a CodeSource has no certificate"));
  if (!std::ranges::all_of(certificates, isCertificate)) {
    throw Error(concat(owner, " of a CodeSource has a certificate that is not X.509 in DER"));
  }
}

}  // namespace

ClassOrigin HostOrigins::fromLabel(const Bytes& classFile, std::string_view location) {
  const SourceLabel* label = SourceLabel::of(classFile);
  if (label == nullptr) return {.location = std::string(location)};
  const CodeSource& source = *label->source;
  // A manifest that is not in plain text is no fault here: the host may be decoding the jar's files.
  return {.location = location.empty() ? source.location : std::string(location),
          .url = source.url,
          .signers = label->signers,
          .manifest = manifestOf(source.manifest),
          .sourceLocation = source.location};
}

ClassOrigin HostOrigins::fromCodeSource(const CodeSource& source) {
  if (!source.url.empty() && schemeOf(source.url).empty()) {
    throw Error(concat("the URL of a CodeSource must start with a scheme, such as \"file:\": ", source.url));
  }
  std::shared_ptr<const Manifest> manifest = manifestOf(source.manifest);
  // Parsing it again throws the reason.
  if (!manifest && !source.manifest.empty()) {
    manifest = std::make_shared<Manifest>(source.manifest, source.location.empty() ? "a CodeSource" : source.location);
  }
  return {.location = source.location, .url = source.url, .signers = signersOf(source), .manifest = manifest};
}

std::shared_ptr<const Manifest> HostOrigins::manifestOf(const Bytes& content) {
  if (content.empty()) return nullptr;
  const std::lock_guard guard(mutex_);
  for (const KnownManifest& known : manifests_) {
    // A signed jar's manifest is long, and nearly always the very same buffer.
    const bool isSameBuffer = known.content.data() == content.data() && known.content.size() == content.size();
    if (isSameBuffer || known.content == content) return known.parsed;
  }
  KnownManifest added{content, nullptr};
  try {
    added.parsed = std::make_shared<Manifest>(content, "");
  } catch (const SourceError&) {  // NOLINT(bugprone-empty-catch): it is remembered as malformed
  }
  return manifests_.emplace_back(std::move(added)).parsed;
}

SignerList HostOrigins::signersOf(const CodeSource& source) {
  if (source.signers.empty()) return {};
  const std::lock_guard guard(mutex_);
  for (const SignerList& known : signers_) {
    if (known.codeSigners() == source.signers) return known;
  }
  for (const CodeSigner& signer : source.signers) {
    requireChain(signer.certificates, "a signer");
    if (signer.timestamp) requireChain(signer.timestamp->certificates, "a timestamp");
  }
  return signers_.emplace_back(source.signers);
}

}  // namespace classload::vm
