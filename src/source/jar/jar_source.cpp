#include <classload/sources.hpp>

#include "source/credentials.hpp"
#include "source/jar/zip_file.hpp"
#include "source/signing/signature_check.hpp"
#include "source/source_label.hpp"

namespace classload {

JarSource::JarSource(std::string path)
    : file_(vm::canonicalPath(path).value_or(path)), labeler_(std::make_shared<vm::SourceLabeler>()) {
  std::optional<vm::File> opened = vm::File::open(file_);
  if (!opened) throw UnusableLocation(path, vm::pathExists(path) ? "not a jar file" : "no such file or folder");
  zip_ = std::make_unique<vm::ZipFile>(std::move(*opened), file_, std::move(path));
  signatures_ = vm::SignatureCheck::of(*zip_);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is public
JarSource::JarSource(Bytes content, std::string location)
    : zip_(std::make_unique<vm::ZipFile>(std::move(content), vm::withoutCredentials(location))),
      signatures_(vm::SignatureCheck::of(*zip_)),
      labeler_(std::make_shared<vm::SourceLabeler>()) {}

JarSource::~JarSource() = default;

std::optional<Bytes> JarSource::read(std::string_view path) const {
  std::optional<vm::FileContent> content = zip_->read(path);
  if (!content) return std::nullopt;
  if (!signatures_) return labeler_->label(*this, path, std::move(content->bytes));
  // The label comes first, as a TransformingSource may still decode an entry that fails the check.
  Bytes labeled = labeler_->label(*this, path, std::move(content->bytes), signatures_->signersOf(path));
  signatures_->check(path, labeled);
  return labeled;
}

std::string JarSource::location() const { return zip_->location(); }

std::optional<std::vector<std::string>> JarSource::list() const { return zip_->fileNames(); }

bool JarSource::contains(std::string_view path) const { return zip_->contains(path); }

std::optional<std::uint64_t> JarSource::sizeOf(std::string_view path) const {
  const vm::ZipEntryInfo* entry = zip_->find(path);
  return entry != nullptr ? std::optional(entry->size) : std::nullopt;
}

}  // namespace classload
