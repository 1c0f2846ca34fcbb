#pragma once

#include <classload/class_path.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/jar/jar_settings.hpp"
#include "source/path/path_element.hpp"

namespace classload::vm {

/// Searches a ClassPath as java.net.URLClassLoader does. An element is opened when a search first reaches it, and
/// archives are indexed by package, so a search visits only those that could answer.
///
/// Any thread may call it. It holds no lock while it reads, or while it runs a host's source, hook or callback.
/// Paths are "a/b/C.class", in UTF-8. Searches throw SourceError if an element that opened cannot be read,
/// ClassFormatError for a class file over the limit, and whatever a host's source or hook throws.
class SearchPath {
 public:
  struct Options {
    /// The JDK's feature release, which picks the entries of multi-release jars. Below 9 they are plain jars.
    int release = 17;
    /// Called once for each element that is missing or will not open.
    std::function<void(const PathElement&)> onSkipped{};
    /// Whether manifests' Class-Path is followed; the JVM does not follow it on the boot class path.
    bool followManifests = true;
    JarSettings jars{};
    /// Called for each archive that is opened.
    std::function<void()> onArchiveOpened{};
  };

  /// Opens nothing.
  SearchPath(const ClassPath& path, Options options);
  ~SearchPath();
  SearchPath(const SearchPath&) = delete;
  SearchPath& operator=(const SearchPath&) = delete;

  /// Adds a location at the end, which the path's hooks open like the others. A closed path ignores it.
  void append(const Location& location);

  /// The first copy of the file.
  std::optional<FoundFile> find(std::string_view path) const;
  /// Every copy, the winner first.
  std::vector<FoundFile> findAll(std::string_view path) const;
  /// Up to `most` copies as Java's getResources sees them: folders are found too, and a file of a jar or a folder
  /// is not read, unless a hook stands between.
  std::vector<FoundFile> locate(std::string_view path, std::size_t most = SIZE_MAX) const;

  /// All elements in the order of search, skipped ones too. Opens those that no search has reached.
  std::vector<PathElementPtr> elements() const;
  /// The elements that searches have reached so far.
  std::vector<PathElementPtr> reachedElements() const;

  /// The files of one element by the paths that find them, or nullopt if it cannot tell or was skipped. A versioned
  /// entry that this release sees is listed under its plain name as well as its real one.
  std::optional<std::vector<std::string>> list(const PathElement& element) const;
  /// One element's copy of the file, shadowed or not.
  std::optional<FoundFile> read(const PathElement& element, std::string_view path) const;

  /// Lets go of all files and sources; reads under way finish. Later searches find nothing.
  void close();
  bool closed() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace classload::vm
