#include "source/class_file_watch.hpp"

#include <utility>

#include "source/source_label.hpp"

namespace classload::vm {
namespace {

thread_local ClassFileWatch* innermostWatch = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

/// A source that verifies or decrypts another has that one's URL or location.
bool haveOneSource(const Bytes& one, const Bytes& other) {
  const CodeSource& first = *SourceLabel::of(one)->source;
  const CodeSource& second = *SourceLabel::of(other)->source;
  return first.location == second.location || (!first.url.empty() && first.url == second.url);
}

}  // namespace

ClassFileWatch::ClassFileWatch(std::string path)
    : path_(std::move(path)), outer_(std::exchange(innermostWatch, this)) {}

ClassFileWatch::~ClassFileWatch() { innermostWatch = outer_; }

void ClassFileWatch::noteRead(std::string_view path, const Bytes& file) {
  ClassFileWatch* watch = innermostWatch;
  if (watch == nullptr || watch->path_ != path || SourceLabel::of(file) == nullptr) return;
  if (watch->file_ && !haveOneSource(*watch->file_, file)) watch->hasSeveralSources_ = true;
  watch->file_ = file;
}

std::optional<ClassFileWatch::Original> ClassFileWatch::original() {
  const ClassFileWatch* watch = innermostWatch;
  if (watch == nullptr || !watch->file_ || watch->hasSeveralSources_) return std::nullopt;
  return Original{watch->path_, *watch->file_};
}

}  // namespace classload::vm
