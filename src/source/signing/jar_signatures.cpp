#include "source/signing/jar_signatures.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "source/signing/stated_signer.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kSignatureFolder = "META-INF/";

bool isDirectlyInMetaInf(std::string_view path) {
  return startsIgnoringCase(path, kSignatureFolder) && path.rfind('/') < kSignatureFolder.size();
}

/// The JDK takes "./a" and "/a" for "a", in a jar, a manifest and a signature file.
std::string_view withoutRoot(std::string_view path) {
  if (path.starts_with("./")) path.remove_prefix(2);
  if (path.starts_with('/')) path.remove_prefix(1);
  return path;
}

/// The last file of `jar` that is called `name` in any case.
std::optional<Bytes> readIgnoringCase(const UncheckedJar& jar, std::string_view name) {
  const auto found = std::find_if(jar.files.rbegin(), jar.files.rend(),
                                  [&](const std::string& file) { return equalsIgnoringCase(file, name); });
  return found == jar.files.rend() ? std::nullopt : jar.read(*found);
}

/// Nullopt if it is malformed, or of another version than 1.0. The JDK ignores such a file.
std::optional<Manifest> parseSignatureFile(const Bytes& content) {
  try {
    Manifest parsed(content, "a signature file");
    return parsed.main().get("Signature-Version") == "1.0" ? std::optional(std::move(parsed)) : std::nullopt;
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

/// Of the files that are called `name` in any case, the one that `block` signs. Otherwise a junk file could hide it.
/// If `block` signs none, one that is well formed comes first, as it makes the jar count as altered.
std::optional<Bytes> signatureFileFor(const Bytes& block, const UncheckedJar& jar, std::string_view name) {
  const auto matches = [&](const std::string& file) { return equalsIgnoringCase(file, name); };
  if (std::ranges::count_if(jar.files, matches) < 2) return readIgnoringCase(jar, name);
  std::optional<Bytes> best;
  for (const std::string& file : jar.files) {
    std::optional<Bytes> content = matches(file) ? jar.read(file) : std::nullopt;
    if (!content) continue;
    const bool isWellFormed = parseSignatureFile(*content).has_value();
    std::optional<SignatureBlock> trial = SignatureBlock::parse(block);  // verifying uses a block up
    if (isWellFormed && trial && trial->verify(*content) == SignerInfo::Verdict::Valid) return content;
    if (isWellFormed || !best) best = std::move(content);
  }
  return best;
}

/// Some old tools left the blank line after a section out of its digest, and the JDK accepts that.
std::vector<std::string_view> withoutBlankLines(std::vector<std::string_view> sections) {
  for (std::string_view& text : sections) {
    const std::string_view rest = text.substr(0, text.size() - (text.ends_with("\r\n") ? 2 : 1));
    if (rest.ends_with('\n') || rest.ends_with('\r')) text = rest;
  }
  return sections;
}

}  // namespace

bool isSignatureBlock(std::string_view path) {
  return startsIgnoringCase(path, kSignatureFolder) &&
         (endsIgnoringCase(path, ".RSA") || endsIgnoringCase(path, ".DSA") || endsIgnoringCase(path, ".EC"));
}

bool belongsToSignature(std::string_view path) {
  return isDirectlyInMetaInf(path) &&
         (isSignatureBlock(path) || endsIgnoringCase(path, ".SF") || equalsIgnoringCase(path, kManifestPath));
}

JarSignatures::JarSignatures(const UncheckedJar& jar, const Trust& trust) : location_(jar.location) {
  for (const std::string& file : jar.files) {
    if (!isSignatureBlock(file)) continue;
    try {
      addBlock(jar, file, trust);
    } catch (const SecurityException&) {
      // JDK 17 heeds a signature in a subfolder, and JDK 21 ignores it. It counts here if it fits this jar's manifest.
      if (isDirectlyInMetaInf(file)) throw;
    }
  }
}

void JarSignatures::addBlock(const UncheckedJar& jar, const std::string& path, const Trust& trust) {
  const std::string name = path.substr(0, path.rfind('.'));
  const Bytes encoded = jar.read(path).value_or(Bytes());
  std::optional<SignatureBlock> block = SignatureBlock::parse(encoded);
  if (!block) return object(name, "its block is unreadable");
  std::optional<Bytes> signatureFile = block->signatureFile();
  if (!signatureFile) signatureFile = signatureFileFor(encoded, jar, name + ".SF");
  if (!signatureFile) return object(name, "its signature file is missing");
  if (!manifest_) {
    std::optional<Bytes> content = readIgnoringCase(jar, kManifestPath);
    if (!content) return object(name, "the manifest is missing");
    manifest_.emplace(std::move(*content), location_);
  }
  addSignature(name, *block, *signatureFile, trust);
}

void JarSignatures::addSignature(const std::string& name, SignatureBlock& block, const Bytes& signatureFile,
                                 const Trust& trust) {
  const std::optional<Manifest> digests = parseSignatureFile(signatureFile);
  if (!digests) return object(name, "its signature file is unreadable");
  switch (block.verify(signatureFile)) {
    case SignerInfo::Verdict::Valid: break;
    case SignerInfo::Verdict::Unknown: return object(name, "its algorithm is unknown or too weak");
    case SignerInfo::Verdict::Invalid: throw alteration("cannot verify signature block file " + name);
    case SignerInfo::Verdict::Unsupported:
      throw SecurityException("cannot verify signature block file " + name,
                              concat(location_, " is signed with the algorithm ", block.signers().front().algorithm(),
                                     ", which classload cannot check"));
  }
  if (std::ranges::any_of(block.signers(), &SignerInfo::isWeak)) return object(name, "its algorithm is too weak");
  if (const std::string reason = trust ? trust(block) : ""; !reason.empty()) return object(name, reason);

  std::vector<StatedSigner> signers;
  for (const SignerInfo& signer : block.signers()) signers.push_back(StatedSigner::of(block, signer));
  SignedEntry signature;
  signature.signers = SignerList(std::move(signers));
  if (!trust) {
    const bool isOld = std::ranges::all_of(block.signers(), &SignerInfo::predatesSha1Ban);
    signature.policy = isOld ? DigestPolicy::WithSha1 : DigestPolicy::Jdk;
  }
  addEntries(name, *digests, signature);
}

void JarSignatures::addEntries(const std::string& name, const Manifest& signatureFile, const SignedEntry& signature) {
  const StatedDigests whole(signatureFile.main(), "-Digest-Manifest", signature.policy);
  if (whole.counted.empty() && whole.hasWeak) return object(name, "its digest of the manifest is too weak");
  // A manifest that has grown since, as by a second signer's additions, is compared section by section.
  const bool unchanged = std::ranges::any_of(
      whole.counted, [&](const StatedDigest& digest) { return digest.matches({manifest_->content().text()}); });
  if (!unchanged) {
    const StatedDigests main(signatureFile.main(), "-Digest-Manifest-Main-Attributes", signature.policy);
    if (main.firstMismatch(manifest_->main().texts) != nullptr) {
      throw alteration("Invalid signature file digest for Manifest main attributes");
    }
    if (main.counted.empty() && signature.policy == DigestPolicy::WithoutSha1) {
      return object(name, "no digest that is strong enough covers the manifest's main attributes");
    }
  }
  // Nothing is recorded until the whole signature has proved to fit.
  std::vector<std::string_view> covered;
  for (const auto& [entry, digests] : signatureFile.sections()) {
    if (unchanged || coversSection(entry, digests, signature.policy)) covered.push_back(entry);
  }
  // Entries that have had the same signers so far go on sharing one list. Each old list is kept, as it is a key.
  std::map<const void*, std::pair<SignerList, SignerList>> extended;
  for (const std::string_view path : covered) {
    SignedEntry& entry = entries_[std::string(withoutRoot(path))];
    auto& [before, after] = extended[entry.signers.identity()];
    if (after.empty()) {
      before = entry.signers;
      after = before.followedBy(signature.signers);
    }
    entry.signers = after;
    entry.policy = std::max(entry.policy, signature.policy);
    // In an unchanged manifest, any spelling of the name is signed. Otherwise only this one is.
    for (const std::string_view root : {"", "./", "/"}) {
      const auto section = manifest_->sections().find(unchanged ? concat(root, withoutRoot(path)) : std::string(path));
      if (section != manifest_->sections().end()) entry.sections.insert(&section->second);
    }
  }
  isSigned_ = true;
}

bool JarSignatures::coversSection(const std::string& entry, const Manifest::Section& digests,
                                  DigestPolicy policy) const {
  const auto section = manifest_->sections().find(entry);
  if (section == manifest_->sections().end()) throw alteration("no manifest section for signature file entry " + entry);
  const std::vector<std::string_view>& texts = section->second.texts;
  const StatedDigests stated(digests, "-Digest", policy);
  for (const StatedDigest& digest : stated.counted) {
    if (!digest.matches(texts) && !digest.matches(withoutBlankLines(texts))) {
      throw alteration(concat("invalid ", digest.name, " signature file digest for ", entry));
    }
  }
  return !stated.counted.empty();
}

std::string JarSignatures::mismatchOf(std::string_view path, const Bytes& content) const {
  const auto entry = entries_.find(withoutRoot(path));
  if (entry == entries_.end()) return {};
  const StatedDigests stated = digestsOf(entry->second);
  if (stated.counted.empty() && !stated.hasWeak) return "digest missing for " + entry->first;
  const StatedDigest* wrong = stated.firstMismatch({content.text()});
  return wrong != nullptr ? concat(wrong->name, " digest error for ", entry->first) : std::string();
}

SignerList JarSignatures::signersOf(std::string_view path) const {
  const auto entry = entries_.find(withoutRoot(path));
  if (entry == entries_.end() || digestsOf(entry->second).counted.empty()) return {};
  return entry->second.signers;
}

StatedDigests JarSignatures::digestsOf(const SignedEntry& entry) {
  StatedDigests all;
  for (const Manifest::Section* section : entry.sections) {
    const StatedDigests stated(*section, "-Digest", entry.policy);
    all.counted.insert(all.counted.end(), stated.counted.begin(), stated.counted.end());
    all.hasWeak = all.hasWeak || stated.hasWeak;
  }
  return all;
}

std::string JarSignatures::missingEntry(const std::vector<std::string>& files) const {
  std::set<std::string_view> present;
  for (const std::string& file : files) present.insert(withoutRoot(file));
  for (const auto& [path, entry] : entries_) {
    if (!path.ends_with('/') && !present.contains(path)) return path;
  }
  return {};
}

SecurityException JarSignatures::alteration(std::string message) const {
  return SecurityException(std::move(message), location_ + " has been altered since it was signed");
}

void JarSignatures::object(const std::string& name, const std::string& reason) {
  objections_.append(objections_.empty() ? "" : "\n").append("the signature " + name + " does not count: " + reason);
}

}  // namespace classload::vm
