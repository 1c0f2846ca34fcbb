#pragma once

#include <classload/byte_source.hpp>

#include <concepts>
#include <functional>
#include <initializer_list>
#include <memory>

namespace classload {

namespace vm {
enum class LocationRules;
struct LocationAccess;
}  // namespace vm

/// One place on a class path. It is a value, and nothing is opened until a search reaches it.
///
/// A path or a URL may name a folder, a jar, a jmod, a WAR or Spring Boot jar (packed or unpacked), or a single class
/// file. "lib/*" means every jar in lib, and "app.jar!/lib/a.jar" a jar within a jar. `file:` and `jar:` URLs are built
/// in. A SourceHook adds other schemes.
///
/// A URL may carry credentials, as "me:password@" or in its query. They are sent to its server, and shown nowhere.
class CLASSLOAD_API Location {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  /// A path or a URL.
  Location(std::string text);
  /// A path or a URL.
  Location(std::string_view text) : Location(std::string(text)) {}
  /// A path or a URL. Throws Error if it is null.
  Location(const char* text);
  /// A path of std::filesystem or Boost.Filesystem.
  template <class Path>
  requires requires(const Path& path) { path.generic_string(); }
  Location(const Path& path) : Location(path.string()) {}
  /// Any source. Throws Error if it is null.
  template <std::derived_from<ByteSource> Source>
  Location(std::shared_ptr<Source> source) : source_(std::move(source)) {
    nameAfterSource();
  }
  // NOLINTEND(google-explicit-constructor)

  // For containers, which decide for themselves what a file is.
  /// A jar as `java.net.URLClassLoader` reads it: classes at its root, then its manifest's `Class-Path`. A WAR or a
  /// Spring Boot jar is read as a plain jar.
  static Location plainJar(std::string path);
  /// A folder or a jar that is one part of an application, such as WEB-INF/classes or a jar of WEB-INF/lib. Classes
  /// are at its root, and its manifest's `Class-Path` is ignored.
  static Location applicationPart(std::string path);
  /// A WAR file as a servlet container reads it, whatever its name or manifest: only WEB-INF/classes and WEB-INF/lib.
  static Location war(std::string path);

  /// The path, the URL or the source's `location()`, safe to display: a URL's user information and query are removed.
  const std::string& text() const noexcept { return text_; }
  /// The same, exactly as it was given. Keep it out of logs.
  const std::string& textWithCredentials() const noexcept { return given_; }
  /// The source, or null if this location was given as text.
  const std::shared_ptr<const ByteSource>& source() const noexcept { return source_; }

 private:
  friend struct vm::LocationAccess;
  void nameAfterSource();

  std::string given_;
  std::string text_;
  std::shared_ptr<const ByteSource> source_;
  vm::LocationRules rules_{};
};

/// Teaches a class path to open more kinds of URL, or to wrap the sources that it opens. A hook also applies to nested
/// jars and to jars that manifests add. The http, sqlite and crypto components provide hooks.
///
/// Either function may be empty, and may be called from several threads at once. If one throws, the search throws, and
/// the next search calls it again.
struct SourceHook {
  /// Opens `url`, or returns null if this hook does not handle its scheme. Throw UnusableLocation to have the location
  /// skipped. `url` includes its credentials, so use `Location(url).text()` in messages.
  std::function<std::shared_ptr<const ByteSource>(const std::string& url)> open{};
  /// Receives each source that has just been opened. Returns that source, or another to use in its place.
  std::function<std::shared_ptr<const ByteSource>(std::shared_ptr<const ByteSource> source)> wrap{};
};

/// Locations in the order of search. It is a value: any thread may read one that none is changing.
class CLASSLOAD_API ClassPath {
 public:
  /// An empty path, on which nothing is found.
  ClassPath() = default;
  /// A path of `locations`.
  ClassPath(std::initializer_list<Location> locations) : locations_(locations) {}
  /// A path of locations, strings, paths or sources.
  template <std::convertible_to<Location> Element>
  ClassPath(const std::vector<Element>& locations)  // NOLINT(google-explicit-constructor)
      : locations_(locations.begin(), locations.end()) {}

  /// Parses a class path as `java -cp` does: file names separated by colons, where an empty name is the current folder.
  /// Wildcards are expanded at once. URLs and single class files are not supported, as in `java`.
  static ClassPath parse(std::string_view text);

  /// Appends `location`.
  ClassPath& add(Location location);
  /// A copy of this path with `hook` added after its other hooks. The first hook that opens a URL wins. Each hook wraps
  /// the result of the previous one.
  [[nodiscard]] ClassPath with(SourceHook hook) const;

  /// The locations, in order.
  const std::vector<Location>& locations() const noexcept { return locations_; }
  /// The hooks, in order.
  const std::vector<SourceHook>& hooks() const noexcept { return hooks_; }
  /// Whether there are no locations.
  bool empty() const noexcept { return locations_.empty(); }
  /// Each location's `text()` between colons, as in `java.class.path`.
  std::string text() const;

 private:
  std::vector<Location> locations_;
  std::vector<SourceHook> hooks_;
};

}  // namespace classload
