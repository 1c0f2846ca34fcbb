#include <classload/sources.hpp>

#include "source/credentials.hpp"
#include "source/jar/zip_file.hpp"
#include "source/signing/signature_check.hpp"

namespace classload {

JarSource::JarSource(std::string path) : file_(vm::canonicalPath(path).value_or(path)) {
  std::optional<vm::File> opened = vm::File::open(file_);
  if (!opened) throw UnusableLocation(path, vm::pathExists(path) ? "not a jar file" : "no such file or folder");
  zip_ = std::make_unique<vm::ZipFile>(std::move(*opened), file_, std::move(path));
  signatures_ = vm::SignatureCheck::of(*zip_);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is public
JarSource::JarSource(Bytes content, std::string location)
    : zip_(std::make_unique<vm::ZipFile>(std::move(content), vm::withoutCredentials(location))),
      signatures_(vm::SignatureCheck::of(*zip_)) {}

JarSource::~JarSource() = default;

std::optional<Bytes> JarSource::read(std::string_view path) const {
  std::optional<vm::FileContent> content = zip_->read(path);
  if (content && signatures_) signatures_->check(path, content->bytes);
  return content ? std::optional(std::move(content->bytes)) : std::nullopt;
}

std::string JarSource::location() const { return zip_->location(); }

std::optional<std::vector<std::string>> JarSource::list() const { return zip_->fileNames(); }

bool JarSource::contains(std::string_view path) const { return zip_->contains(path); }

std::optional<std::uint64_t> JarSource::sizeOf(std::string_view path) const {
  const vm::ZipEntryInfo* entry = zip_->find(path);
  return entry != nullptr ? std::optional(entry->size) : std::nullopt;
}

}  // namespace classload
