#include "source/path/path_step.hpp"

#include <classload/sources.hpp>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "source/jar/encrypted_jar.hpp"
#include "source/path/app_layout.hpp"
#include "source/path/wildcard.hpp"

namespace classload::vm {
namespace {

using Origin = PathElement::Origin;
using Files = std::vector<std::string>;

constexpr std::string_view kJarIndex = "META-INF/INDEX.LIST";
constexpr int kLastReleaseWithJarIndex = 17;

LocationRules rulesOf(const PathStep& step) {
  if (step.origin == Origin::Given) return LocationAccess::rulesOf(step.location);
  return step.origin == Origin::Manifest ? LocationRules::Manifest : LocationRules::Part;
}

Address addressOf(const PathStep& step) { return {step.location, rulesOf(step)}; }

bool isText(const PathStep& step) { return !step.location.source() && !step.container; }

/// How people know the step's location.
std::string locationOf(const PathStep& step) {
  const std::string& text = step.location.text();
  if (step.container) return concat(step.container->location, "!/", text);
  if (step.origin == Origin::Manifest && !addressOf(step).url) return addressOf(step).path;
  return text.empty() ? "." : text;
}

bool standsForJarsOfFolder(const PathStep& step) {
  const LocationRules rules = rulesOf(step);
  return (rules == LocationRules::Any || rules == LocationRules::Java) && isWildcard(step.location.text());
}

bool has(const Files& files, std::string_view name) {
  return std::find(files.begin(), files.end(), name) != files.end();
}

bool mentionsClassPath(std::string_view manifest) {
  const std::vector<std::string_view> lines = splitAtAny(manifest, "\r\n");
  return std::any_of(lines.begin(), lines.end(),
                     [](std::string_view line) { return startsIgnoringCase(line, "Class-Path: "); });
}

/// Turns one step into its outcome.
class StepTaker {
 public:
  StepTaker(const PathStep& step, const SearchPath::Options& options, std::size_t ordinal)
      : step_(step), options_(options), firstOrdinal_(ordinal) {}

  PathStep::Outcome take(const LocationOpener& opener) && {
    try {
      if (step_.container) {
        add(opener.openWithin(*step_.container, step_.location.textWithCredentials()));
      } else if (step_.location.source()) {
        add(opener.adopt(step_.location.source()));
      } else if (standsForJarsOfFolder(step_)) {
        addWildcard();
      } else {
        add(opener.open(addressOf(step_), locationOf(step_)));
      }
    } catch (const UnusableLocation& error) {
      skip(error.reason());
    }
    return std::move(outcome_);
  }

 private:
  OpenElement& skip(std::string_view reason) {
    outcome_ = {};
    OpenLocation missing;
    missing.location = locationOf(step_);
    PathElement skipped = describe(missing);
    skipped.skipReason = reason;
    return append(std::move(skipped), std::move(missing));
  }

  void addWildcard() {
    for (std::string& jar : expandWildcard(step_.location.text())) {
      outcome_.next.push_back({std::move(jar), step_.givenIndex});
    }
    if (outcome_.next.empty()) throw UnusableLocation(step_.location.text(), "no jar matches this wildcard");
  }

  void add(const OpenLocation& opened) {
    const std::optional<Files> files = opened.source->isArchive() ? opened.source->list() : std::nullopt;
    if (!files) {
      addFolder(opened);
      return;
    }
    if (has(*files, kEncryptionHeaderPath)) {
      Files& withheld = skip(kNoKeyGiven).withheldFiles = *files;
      std::sort(withheld.begin(), withheld.end());
      return;
    }
    readManifest(opened, *files);
    const LocationRules rules = rulesOf(step_);
    if (const std::optional<AppLayout> layout = AppLayout::of(opened, *files, manifest_.get(), rules)) {
      addApplication(opened, *files, *layout);
    } else {
      addArchive(describe(opened), opened, *files);
    }
    const bool standsAlone =
        opened.depth == 0 && rules != LocationRules::Part && rules != LocationRules::WebApplication;
    if (options_.followManifests && standsAlone && !opened.url.empty()) addClassPath(opened, *files);
  }

  void addFolder(const OpenLocation& folder) {
    const std::optional<AppLayout> layout = AppLayout::ofFolder(folder, rulesOf(step_));
    if (!layout) {
      append(describe(folder), folder);
      return;
    }
    if (layout->searchesRoot) append(describe(folder), folder).unlistedFolder = layout->folder;
    const auto addPart = [&](const std::string& part) {
      outcome_.next.push_back({concat(folder.file, '/', part), step_.givenIndex, Origin::Nested, folder.location});
    };
    if (folder.contains(layout->classesFolder)) addPart(layout->classesFolder);
    for (const std::string& library : layout->libraries) addPart(library);
  }

  void readManifest(const OpenLocation& opened, const Files& files) {
    const std::optional<Bytes> content = Manifest::contentIn(*opened.source, files);
    if (!content) return;
    refuseEncryptedFile(*content, opened.location);
    try {
      manifest_ = std::make_shared<Manifest>(*content, opened.location);
    } catch (const SourceError& error) {
      // The JDK needs such a manifest to open the jar; any other, only to define a package.
      if (mentionsClassPath(content->text())) throw UnusableLocation(opened.location, error.what());
      manifestError_ = error.what();
    }
  }

  void addApplication(const OpenLocation& archive, const Files& files, const AppLayout& layout) {
    if (layout.searchesRoot) addArchive(describe(archive), archive, files).unlistedFolder = layout.folder;

    const OpenLocation classes = LocationOpener::folderWithin(archive, layout.classesFolder);
    PathElement description = describe(classes);
    description.origin = Origin::Nested;
    description.addedBy = archive.location;
    addArchive(std::move(description), classes, classes.source->list().value_or(Files{}));

    const auto container = std::make_shared<const OpenLocation>(archive);
    for (const std::string& library : layout.libraries) {
      outcome_.next.push_back({library, step_.givenIndex, Origin::Nested, archive.location, container});
    }
  }

  OpenElement& addArchive(PathElement description, const OpenLocation& opened, const Files& files) {
    description.isArchive = true;
    description.manifest = manifest_;
    OpenElement& element = append(std::move(description), opened);
    element.manifestError = manifestError_;
    element.index(files, options_.release, options_.jars);
    return element;
  }

  void addClassPath(const OpenLocation& jar, const Files& files) {
    const std::optional<RemoteUrl> given = step_.givenUrl || !isText(step_) ? step_.givenUrl : addressOf(step_).url;
    for (const std::string& reference : referencesOf(jar, files)) {
      std::optional<std::string> url = resolveClassPathUrl(jar.url, reference, options_.jars.anyClassPathUrl);
      if (!url) continue;
      if (given) url = RemoteUrl(*url).withCredentialsOf(*given).withCredentials();
      outcome_.next.push_back({std::move(*url), step_.givenIndex, Origin::Manifest, jar.location, nullptr, given});
    }
  }

  /// Up to JDK 17, the jars that `jar -i` listed take the place of the Class-Path.
  Files referencesOf(const OpenLocation& jar, const Files& files) const {
    if (options_.release > kLastReleaseWithJarIndex || !has(files, kJarIndex)) {
      return manifest_ ? manifest_->classPath() : Files{};
    }
    const Bytes index = jar.source->read(kJarIndex).value_or(Bytes{});
    Files jars;
    for (const std::string_view line : splitAtAny(index.text(), "\r\n")) {
      if (line.ends_with(".jar")) jars.emplace_back(line);
    }
    // The first is the indexed jar itself, under the name that it had then.
    if (!jars.empty()) jars.erase(jars.begin());
    return jars;
  }

  PathElement describe(const OpenLocation& opened) const {
    PathElement description;
    description.location = opened.location;
    description.url = opened.url;
    description.file = opened.file;
    description.ordinal = firstOrdinal_ + outcome_.elements.size();
    description.givenIndex = step_.givenIndex;
    description.origin = step_.origin;
    description.addedBy = step_.addedBy;
    description.javaCanOpen = opened.javaCanOpen;
    description.isAsOnDisk = opened.isAsOnDisk;
    description.source = opened.source;
    return description;
  }

  OpenElement& append(PathElement description, OpenLocation opened) {
    OpenElement& element = outcome_.elements.emplace_back();
    element.description = std::make_shared<const PathElement>(std::move(description));
    element.opened = std::move(opened);
    return element;
  }

  const PathStep& step_;
  const SearchPath::Options& options_;
  std::size_t firstOrdinal_;
  std::shared_ptr<const Manifest> manifest_;
  std::string manifestError_;
  PathStep::Outcome outcome_;
};

}  // namespace

std::string PathStep::identity() const { return isText(*this) ? addressOf(*this).identity() : std::string(); }

PathStep::Outcome PathStep::take(const std::vector<SourceHook>& hooks, const SearchPath::Options& options,
                                 std::size_t ordinal) const {
  // The JVM reads the boot class path without manifests, and so without signatures.
  const bool checksSignatures = options.followManifests;
  return StepTaker(*this, options, ordinal).take(LocationOpener(hooks, checksSignatures));
}

}  // namespace classload::vm
