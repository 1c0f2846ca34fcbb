#include "source/crypto/jar_signatures.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "source/ascii.hpp"

namespace classload::crypto {
namespace {

using Section = vm::Manifest::Section;

constexpr std::string_view kMetaInf = "META-INF/";

/// The algorithm that a manifest calls `name`; null if it is unknown or too weak.
const EVP_MD* digestNamed(std::string_view name, bool allowSha1) {
  using Maker = const EVP_MD* (*)();
  constexpr std::array<std::pair<std::string_view, Maker>, 10> kDigests = {{
      {"SHA-256", EVP_sha256},
      {"SHA-384", EVP_sha384},
      {"SHA-512", EVP_sha512},
      {"SHA-224", EVP_sha224},
      {"SHA3-256", EVP_sha3_256},
      {"SHA3-384", EVP_sha3_384},
      {"SHA3-512", EVP_sha3_512},
      {"SHA-1", EVP_sha1},
      {"SHA1", EVP_sha1},
      {"SHA", EVP_sha1},
  }};
  for (const auto& [known, make] : kDigests) {
    if (vm::equalsIgnoringCase(name, known) && (allowSha1 || make != EVP_sha1)) return make();
  }
  return nullptr;
}

std::string base64Digest(const EVP_MD* algorithm, const std::vector<std::string_view>& parts) {
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  require(context && EVP_DigestInit_ex(context.get(), algorithm, nullptr) == 1, "start a digest");
  for (const std::string_view part : parts) {
    require(EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1, "compute a digest");
  }
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  require(EVP_DigestFinal_ex(context.get(), digest.data(), &size) == 1, "finish a digest");
  std::array<unsigned char, std::size_t{2} * EVP_MAX_MD_SIZE> text{};
  return {text.begin(), text.begin() + EVP_EncodeBlock(text.data(), digest.data(), static_cast<int>(size))};
}

struct StatedDigest {
  std::string_view name;
  const EVP_MD* algorithm;
  std::string_view value;
};

/// The attributes of `section` such as "SHA-256" + `suffix` whose algorithm counts.
std::vector<StatedDigest> digestsOf(const Section& section, std::string_view suffix, bool allowSha1) {
  std::vector<StatedDigest> digests;
  for (const auto& [attribute, value] : section.attributes) {
    if (!vm::endsIgnoringCase(attribute, suffix)) continue;
    const std::string_view name(attribute.data(), attribute.size() - suffix.size());
    if (const EVP_MD* algorithm = digestNamed(name, allowSha1))
      digests.push_back({name, algorithm, vm::trimmed(value)});
  }
  return digests;
}

struct Comparison {
  bool matched = false;    ///< some digest is right, and none is wrong
  std::string mismatch{};  ///< the algorithm of a digest that is wrong
};

/// Compares `content` with each of digestsOf().
Comparison compareDigests(const Section& section, std::string_view suffix, const std::vector<std::string_view>& content,
                          bool allowSha1) {
  const std::vector<StatedDigest> digests = digestsOf(section, suffix, allowSha1);
  for (const StatedDigest& digest : digests) {
    if (base64Digest(digest.algorithm, content) != digest.value) return {.mismatch = std::string(digest.name)};
  }
  return {.matched = !digests.empty()};
}

bool isDirectlyInMetaInf(std::string_view path) {
  return vm::startsIgnoringCase(path, kMetaInf) && path.find('/', kMetaInf.size()) == std::string_view::npos;
}

/// Nullopt if it is malformed.
std::optional<vm::Manifest> parseManifest(const Bytes& content, const std::string& location) {
  try {
    return vm::Manifest(content, location);
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

}  // namespace

bool isSignatureBlock(std::string_view path) {
  return isDirectlyInMetaInf(path) && (vm::endsIgnoringCase(path, ".RSA") || vm::endsIgnoringCase(path, ".DSA") ||
                                       vm::endsIgnoringCase(path, ".EC"));
}

bool belongsToSignature(std::string_view path) {
  return isSignatureBlock(path) || vm::equalsIgnoringCase(path, vm::kManifestPath) ||
         (isDirectlyInMetaInf(path) && vm::endsIgnoringCase(path, ".SF"));
}

JarSignatures::JarSignatures(const ByteSource& jar, const std::vector<std::string>& files,
                             const TrustedCertificates* trusted)
    : location_(jar.location()), trusted_(trusted) {
  if (const std::optional<Bytes> content = vm::Manifest::contentIn(jar, files)) {
    manifest_ = parseManifest(*content, location_);
  }
  if (!manifest_) return;
  for (const std::string& file : files) {
    if (!isSignatureBlock(file)) continue;
    const std::string name = file.substr(0, file.rfind('.'));
    const std::string wanted = name + ".SF";
    const auto partner = std::find_if(files.begin(), files.end(),
                                      [&](const std::string& other) { return vm::equalsIgnoringCase(other, wanted); });
    if (partner == files.end()) continue;
    addSignature(name, jar.read(file).value_or(Bytes{}), jar.read(*partner).value_or(Bytes{}));
  }
}

void JarSignatures::addSignature(const std::string& name, const Bytes& blockContent, const Bytes& signatureFile) {
  const std::optional<SignatureBlock> block = SignatureBlock::parse(blockContent);
  const std::optional<vm::Manifest> digests = parseManifest(signatureFile, location_);
  if (!block || !digests || digests->main().get("Signature-Version") != "1.0") {
    object(name, "it is unreadable, or its algorithm is too weak or not supported");
    return;
  }
  if (!block->signs(signatureFile)) refuse("cannot verify signature block file " + name);
  if (const std::string reason = trusted_ != nullptr ? block->objection(*trusted_) : ""; !reason.empty()) {
    object(name, reason);
    return;
  }
  addEntries(name, *digests, *block);
}

void JarSignatures::addEntries(const std::string& name, const vm::Manifest& signatureFile,
                               const SignatureBlock& block) {
  const bool allowSha1 = trusted_ == nullptr && block.allowsSha1();
  const std::vector<std::string> signers = block.fingerprints();
  // A manifest that has grown since, as by a second signer's additions, is compared section by section.
  const bool unchanged =
      compareDigests(signatureFile.main(), "-Digest-Manifest", {manifest_->content().text()}, allowSha1).matched;
  if (!unchanged) {
    const Comparison main =
        compareDigests(signatureFile.main(), "-Digest-Manifest-Main-Attributes", manifest_->main().texts, allowSha1);
    if (!main.mismatch.empty()) refuse("Invalid signature file digest for Manifest main attributes");
    if (!main.matched && trusted_ != nullptr) {
      object(name, "no digest that is strong enough covers the manifest's main attributes");
      return;
    }
  }
  for (const auto& [entry, digests] : signatureFile.sections()) {
    if (!unchanged) {
      const auto section = manifest_->sections().find(entry);
      if (section == manifest_->sections().end()) refuse("no manifest section for signature file entry " + entry);
      const Comparison comparison = compareDigests(digests, "-Digest", section->second.texts, allowSha1);
      if (!comparison.mismatch.empty()) {
        refuse(std::string("invalid ").append(comparison.mismatch).append(" signature file digest for ").append(entry));
      }
      if (!comparison.matched) continue;
    }
    signersByEntry_[entry].insert(signers.begin(), signers.end());
  }
  isSigned_ = true;
  allowSha1_ = allowSha1_ || allowSha1;
}

void JarSignatures::check(std::string_view path, const Bytes& content) const {
  const auto signers = signersByEntry_.find(path);
  if (signers == signersByEntry_.end()) return;
  const auto section = manifest_->sections().find(path);
  if (section == manifest_->sections().end()) refuse("digest missing for " + signers->first);
  const Comparison comparison = compareDigests(section->second, "-Digest", {content.text()}, allowSha1_);
  if (!comparison.mismatch.empty()) refuse(comparison.mismatch + " digest error for " + signers->first);
}

std::string JarSignatures::signersOf(std::string_view path) const {
  const auto signers = signersByEntry_.find(path);
  if (signers == signersByEntry_.end()) return {};
  const auto section = manifest_->sections().find(path);
  if (section == manifest_->sections().end() || digestsOf(section->second, "-Digest", allowSha1_).empty()) return {};
  return std::accumulate(signers->second.begin(), signers->second.end(), std::string());
}

std::string JarSignatures::missingEntry(std::vector<std::string> files) const {
  std::sort(files.begin(), files.end());
  for (const auto& [entry, signers] : signersByEntry_) {
    if (!entry.ends_with('/') && !std::binary_search(files.begin(), files.end(), entry)) return entry;
  }
  return {};
}

void JarSignatures::object(const std::string& name, const std::string& reason) {
  objections_.append(objections_.empty() ? "" : "\n").append("the signature " + name + " does not count: " + reason);
}

void JarSignatures::refuse(std::string message) const {
  throw SecurityException(std::move(message), location_ + " has been altered since it was signed");
}

}  // namespace classload::crypto
