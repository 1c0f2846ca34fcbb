#include "source/source_label.hpp"

#include <classload/sources.hpp>

#include "base/text.hpp"
#include "base/url.hpp"
#include "source/class_file_watch.hpp"
#include "source/credentials.hpp"
#include "source/jar/manifest.hpp"
#include "source/signing/signature_check.hpp"
#include "source/signing/signed_source.hpp"

namespace classload {
namespace {

CodeSource placeOf(const ByteSource& source) {
  return {.location = vm::withoutCredentials(source.location()), .url = vm::urlOf(source)};
}

Bytes manifestOf(const ByteSource& source) {
  if (!source.isArchive()) return {};
  if (std::optional<Bytes> usual = source.read(vm::kManifestPath)) return std::move(*usual);
  return vm::Manifest::contentIn(source, source.list().value_or(std::vector<std::string>())).value_or(Bytes());
}

}  // namespace

CodeSource CodeSource::of(const Bytes& classFile) {
  const vm::SourceLabel* label = vm::SourceLabel::of(classFile);
  if (label == nullptr) return {};
  CodeSource described = *label->source;
  described.signers = label->signers.codeSigners();
  return described;
}

CodeSource CodeSource::of(const ByteSource& source) {
  CodeSource described = placeOf(source);
  described.manifest = manifestOf(source);
  return described;
}

namespace vm {

const SourceLabel* SourceLabel::of(const Bytes& file) {
  const auto* label = std::get_deleter<SourceLabel>(file.owner_);
  return label != nullptr && label->content.size() == file.size() ? label : nullptr;
}

Bytes SourceLabel::strip(Bytes file) {
  if (const SourceLabel* label = of(file)) return label->content;
  return file;
}

Bytes SourceLabel::carryOver(const Bytes& original, Bytes rewritten) {
  const SourceLabel* label = of(original);
  if (label == nullptr || label == of(rewritten)) return rewritten;
  return attach(std::move(rewritten), label->source, label->signers);
}

Bytes SourceLabel::attach(Bytes file, std::shared_ptr<const CodeSource> source, SignerList signers) {
  SourceLabel label{std::move(source), std::move(signers), strip(std::move(file))};
  const std::span<const std::uint8_t> content = label.content.span();
  return {std::shared_ptr<const void>(nullptr, std::move(label)), content};
}

Bytes SourceLabeler::label(const ByteSource& source, std::string_view path, Bytes content, SignerList signers) const {
  if (!path.ends_with(".class")) return content;
  Bytes labeled = SourceLabel::attach(std::move(content), describe(source), std::move(signers));
  ClassFileWatch::noteRead(path, labeled);
  return labeled;
}

// Reading may run a host's source, so no lock is held. Of two threads that both read, the first to finish wins.
std::shared_ptr<const CodeSource> SourceLabeler::describe(const ByteSource& source) const {
  if (const std::lock_guard lock(mutex_); described_) return described_;
  auto described = std::make_shared<CodeSource>(placeOf(source));
  try {
    described->manifest = manifestOf(source);
  } catch (const Error&) {
    // The reader has asked for another file, which is sound. The next one tries the manifest again.
    return described;
  }
  const std::lock_guard lock(mutex_);
  if (!described_) described_ = std::move(described);
  return described_;
}

std::string urlOf(const ByteSource& source) {
  const ByteSource& stored = SignatureCheck::beneathTransforms(source);
  if (const auto* checked = dynamic_cast<const SignedSource*>(&stored)) return urlOf(checked->storedIn());
  if (const auto* folder = dynamic_cast<const DirectorySource*>(&stored)) {
    return concat("file:", encodeUrlPath(folder->file()), folder->file().ends_with('/') ? "" : "/");
  }
  const auto* jar = dynamic_cast<const JarSource*>(&stored);
  if (jar != nullptr && !jar->file().empty()) return concat("file:", encodeUrlPath(jar->file()));
  const std::string location = stored.location();
  return isWebUrl(location) ? withoutCredentials(location) : std::string();
}

}  // namespace vm
}  // namespace classload
