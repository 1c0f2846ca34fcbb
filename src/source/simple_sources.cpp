#include <classload/sources.hpp>

#include <utility>

#include "base/text.hpp"
#include "source/credentials.hpp"
#include "source/signing/signature_check.hpp"

namespace classload {

UnusableLocation::UnusableLocation(std::string_view location, std::string_view reason)
    : SourceError(vm::concat("cannot open ", vm::withoutCredentials(location), ": ", reason)),
      reason_(std::make_shared<const std::string>(reason)) {}

MemorySource::MemorySource(Files files, std::string location)
    : location_(std::move(location)), files_(std::move(files)) {}

// Both let go of the old content outside the lock, as its owner's destructor is the host's code.
void MemorySource::put(std::string path, Bytes content) {
  const std::lock_guard lock(mutex_);
  std::swap(files_[std::move(path)], content);
}

void MemorySource::remove(std::string_view path) {
  Files::node_type removed;
  const std::lock_guard lock(mutex_);
  if (const auto found = files_.find(path); found != files_.end()) removed = files_.extract(found);
}

std::optional<Bytes> MemorySource::read(std::string_view path) const {
  const std::lock_guard lock(mutex_);
  const auto found = files_.find(path);
  if (found == files_.end()) return std::nullopt;
  return found->second;
}

std::optional<std::vector<std::string>> MemorySource::list() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> paths;
  paths.reserve(files_.size());
  for (const auto& [path, content] : files_) paths.push_back(path);
  return paths;
}

TransformingSource::TransformingSource(std::shared_ptr<const ByteSource> inner, Transform transform)
    : inner_(std::move(inner)), transform_(std::move(transform)) {
  if (!inner_ || !transform_) throw Error("a TransformingSource needs a source and a function");
}

std::optional<Bytes> TransformingSource::read(std::string_view path) const {
  return vm::readTransformed(*inner_, path, transform_);
}

GeneratingSource::GeneratingSource(Generate generate, std::string location)
    : generate_(std::move(generate)), location_(std::move(location)) {
  if (!generate_) throw Error("a GeneratingSource needs a function");
}

}  // namespace classload
