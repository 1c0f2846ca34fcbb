#include "source/path/search_path.hpp"

#include <classload/sources.hpp>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "source/jar/encrypted_jar.hpp"
#include "source/jar/zip_file.hpp"
#include "source/path/path_step.hpp"

namespace classload::vm {
namespace {

using OpenElementPtr = std::shared_ptr<const OpenElement>;
using Ordinals = std::vector<std::size_t>;

std::size_t firstFrom(const Ordinals& ordinals, std::size_t from) {
  const auto found = std::lower_bound(ordinals.begin(), ordinals.end(), from);
  return found == ordinals.end() ? SIZE_MAX : *found;
}

/// Must see each jar before anything reads its manifest.
SourceHook metadataLimitHook(std::uint64_t limit) {
  return {.wrap = [limit](std::shared_ptr<const ByteSource> source) {
    if (const auto* jar = dynamic_cast<const JarSource*>(source.get())) ZipFile::of(*jar).setMetadataLimit(limit);
    return source;
  }};
}

std::vector<SourceHook> hooksFor(const ClassPath& path, const JarSettings& settings) {
  std::vector<SourceHook> hooks = path.hooks();
  if (settings.metadataLimit != kDefaultMetadataLimit)
    hooks.insert(hooks.begin(), metadataLimitHook(settings.metadataLimit));
  return hooks;
}

}  // namespace

/// The elements that have been reached, and the steps that are left.
class SearchPath::State {
 public:
  State(const ClassPath& path, Options options) : hooks_(hooksFor(path, options.jars)), options_(std::move(options)) {
    for (const Location& location : path.locations()) add(location);
  }

  void add(const Location& location) {
    const std::lock_guard lock(mutex_);
    if (!closed_) steps_.push_back({location, givenCount_++});
  }

  /// The first element from the ordinal `from` on that may have files in `package`, or any element if there is no
  /// package. Opens as many as it takes; null at the end of the path.
  OpenElementPtr next(std::size_t from, std::optional<std::size_t> package) {
    for (;;) {
      std::shared_lock lock(mutex_);
      const std::size_t ordinal = package ? candidate(from, *package) : from;
      if (ordinal < elements_.size()) return elements_[ordinal];
      if (steps_.empty()) return nullptr;
      const PathStep step = steps_.front();
      const Progress progress{stepsTaken_, elements_.size()};
      lock.unlock();
      take(step, progress);
    }
  }

  OpenElementPtr at(std::size_t ordinal) const {
    const std::shared_lock lock(mutex_);
    return ordinal < elements_.size() ? elements_[ordinal] : nullptr;
  }

  /// Throws SourceError if `winner` has won only because an earlier jar is encrypted.
  void refuseStandIn(std::string_view path, const FoundFile& winner) const {
    if (!withholdsFiles_.load()) return;
    const std::shared_lock lock(mutex_);
    for (std::size_t ordinal = 0; ordinal < std::min(winner.element->ordinal, elements_.size()); ++ordinal) {
      const OpenElement& element = *elements_[ordinal];
      if (std::binary_search(element.withheldFiles.begin(), element.withheldFiles.end(), path)) {
        throw SourceError(concat("cannot read ", path, " in ", element.description->location, ": ", kNoKeyGiven));
      }
    }
  }

  std::vector<PathElementPtr> reached() const {
    const std::shared_lock lock(mutex_);
    std::vector<PathElementPtr> descriptions;
    descriptions.reserve(elements_.size());
    for (const OpenElementPtr& element : elements_) descriptions.push_back(element->description);
    return descriptions;
  }

  void close() {
    // Declared before the lock, so that the host's sources are destroyed after it is released.
    std::vector<OpenElementPtr> elements;
    std::deque<PathStep> steps;
    const std::lock_guard lock(mutex_);
    closed_ = true;
    ++stepsTaken_;
    elements.swap(elements_);
    steps.swap(steps_);
    archivesByPackage_.clear();
  }

  bool closed() const {
    const std::shared_lock lock(mutex_);
    return closed_;
  }

 private:
  struct Progress {
    std::size_t stepsTaken;
    std::size_t elementCount;
  };

  std::size_t candidate(std::size_t from, std::size_t package) const {
    const auto archives = archivesByPackage_.find(package);
    return std::min(firstFrom(unindexed_, from),
                    archives == archivesByPackage_.end() ? SIZE_MAX : firstFrom(archives->second, from));
  }

  // Opening may run the host's code or wait for a network, so no lock is held. Two threads may open the same
  // location; the first to finish wins.
  void take(const PathStep& step, Progress progress) {
    const std::string identity = step.identity();
    const std::optional<std::size_t> earlier = ordinalOf(identity);
    PathStep::Outcome outcome;
    if (!earlier) outcome = step.take(hooks_, options_, progress.elementCount);
    std::vector<OpenElementPtr> opened;
    opened.reserve(outcome.elements.size());
    for (OpenElement& element : outcome.elements) opened.push_back(std::make_shared<OpenElement>(std::move(element)));

    PathElementPtr skipped;
    {
      const std::lock_guard lock(mutex_);
      if (stepsTaken_ != progress.stepsTaken) return;
      if (earlier) {
        claimForUser(*earlier, step);
      } else {
        skipped = commit(identity, opened, outcome.next);
      }
      // The step goes last, so that it is taken again if memory has run out.
      steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(outcome.next.size()));
      ++stepsTaken_;
    }
    for (const OpenElementPtr& element : opened) {
      if (element->description->isArchive && options_.onArchiveOpened) options_.onArchiveOpened();
    }
    if (skipped && options_.onSkipped) options_.onSkipped(*skipped);
  }

  std::optional<std::size_t> ordinalOf(const std::string& identity) const {
    const std::shared_lock lock(mutex_);
    const auto found = ordinalsByIdentity_.find(identity);
    return found == ordinalsByIdentity_.end() ? std::nullopt : std::optional(found->second);
  }

  /// Adds what a step has opened, and the steps that follow from it: all of them, or none if it throws.
  /// Gives the element if it is a skipped one that has not been seen before.
  PathElementPtr commit(const std::string& identity, const std::vector<OpenElementPtr>& opened,
                        const std::vector<PathStep>& next) {
    const PathElementPtr first = opened.empty() ? nullptr : opened.front()->description;
    const bool isSkipped = first && first->skipped();
    const std::string& key = isSkipped && identity.empty() ? first->location : identity;
    const bool isNew = first && !(isSkipped && skippedIdentities_.contains(key));
    const std::size_t ordinal = elements_.size();
    try {
      if (isNew) {
        for (const OpenElementPtr& element : opened) append(element, isSkipped);
        if (isSkipped) skippedIdentities_.insert(key);
        if (!isSkipped && !key.empty()) ordinalsByIdentity_.emplace(key, ordinal);
      }
      steps_.insert(steps_.begin(), next.begin(), next.end());
    } catch (...) {
      if (isNew && isSkipped) skippedIdentities_.erase(key);
      forgetFrom(ordinal);
      throw;
    }
    return isNew && isSkipped ? first : nullptr;
  }

  void append(const OpenElementPtr& element, bool isSkipped) {
    for (const std::size_t package : element->packages) archivesByPackage_[package].push_back(elements_.size());
    if (!isSkipped && !element->description->isArchive) unindexed_.push_back(elements_.size());
    if (!element->withheldFiles.empty()) withholdsFiles_.store(true);
    elements_.push_back(element);
  }

  void forgetFrom(std::size_t first) {
    const auto isForgotten = [first](std::size_t ordinal) { return ordinal >= first; };
    for (auto& [package, ordinals] : archivesByPackage_) std::erase_if(ordinals, isForgotten);
    std::erase_if(unindexed_, isForgotten);
    std::erase_if(ordinalsByIdentity_, [&](const auto& entry) { return isForgotten(entry.second); });
    elements_.resize(first);
  }

  /// A repeat is searched once. But a jar that the user gave is theirs, even if a manifest named it first.
  void claimForUser(std::size_t ordinal, const PathStep& repeat) {
    OpenElementPtr& element = elements_[ordinal];
    if (repeat.origin != PathElement::Origin::Given || element->description->origin != PathElement::Origin::Manifest) {
      return;
    }
    auto description = std::make_shared<PathElement>(*element->description);
    description->origin = PathElement::Origin::Given;
    description->givenIndex = repeat.givenIndex;
    description->addedBy.clear();
    auto claimed = std::make_shared<OpenElement>(*element);
    claimed->description = std::move(description);
    element = std::move(claimed);
  }

  const std::vector<SourceHook> hooks_;
  const Options options_;

  mutable std::shared_mutex mutex_;
  std::vector<OpenElementPtr> elements_;
  std::unordered_map<std::size_t, Ordinals> archivesByPackage_;  ///< by hash: a collision costs only a wasted look
  Ordinals unindexed_;
  std::unordered_map<std::string, std::size_t> ordinalsByIdentity_;
  std::unordered_set<std::string> skippedIdentities_;
  std::atomic<bool> withholdsFiles_{false};
  std::deque<PathStep> steps_;
  std::size_t givenCount_ = 0;
  std::size_t stepsTaken_ = 0;
  bool closed_ = false;
};

SearchPath::SearchPath(const ClassPath& path, Options options)
    : state_(std::make_unique<State>(path, std::move(options))) {}

SearchPath::~SearchPath() = default;

void SearchPath::append(const Location& location) { state_->add(location); }

std::optional<FoundFile> SearchPath::find(std::string_view path) const {
  const std::size_t package = hashText(packageOf(path));
  for (std::size_t from = 0; const OpenElementPtr element = state_->next(from, package);) {
    if (std::optional<FoundFile> found = element->read(path)) {
      state_->refuseStandIn(path, *found);
      return found;
    }
    from = element->description->ordinal + 1;
  }
  return std::nullopt;
}

std::vector<FoundFile> SearchPath::findAll(std::string_view path) const {
  const std::size_t package = hashText(packageOf(path));
  std::vector<FoundFile> copies;
  for (std::size_t from = 0; const OpenElementPtr element = state_->next(from, package);) {
    if (std::optional<FoundFile> found = element->read(path)) copies.push_back(std::move(*found));
    from = element->description->ordinal + 1;
  }
  if (!copies.empty()) state_->refuseStandIn(path, copies.front());
  return copies;
}

// The index knows only of files, and `path` may be a folder.
std::vector<FoundFile> SearchPath::locate(std::string_view path, std::size_t most) const {
  std::vector<FoundFile> copies;
  for (std::size_t ordinal = 0; copies.size() < most; ++ordinal) {
    const OpenElementPtr element = state_->next(ordinal, std::nullopt);
    if (!element) break;
    if (std::optional<FoundFile> found = element->locate(path)) copies.push_back(std::move(*found));
  }
  if (!copies.empty()) state_->refuseStandIn(path, copies.front());
  return copies;
}

std::vector<PathElementPtr> SearchPath::elements() const {
  state_->next(SIZE_MAX, std::nullopt);
  return state_->reached();
}

std::vector<PathElementPtr> SearchPath::reachedElements() const { return state_->reached(); }

std::optional<std::vector<std::string>> SearchPath::list(const PathElement& element) const {
  const OpenElementPtr open = state_->at(element.ordinal);
  return open ? open->list() : std::nullopt;
}

std::optional<FoundFile> SearchPath::read(const PathElement& element, std::string_view path) const {
  const OpenElementPtr open = state_->at(element.ordinal);
  return open ? open->read(path) : std::nullopt;
}

void SearchPath::close() { state_->close(); }

bool SearchPath::closed() const { return state_->closed(); }

}  // namespace classload::vm
