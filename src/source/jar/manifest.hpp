#pragma once

#include <classload/byte_source.hpp>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace classload::vm {

inline constexpr std::string_view kManifestPath = "META-INF/MANIFEST.MF";

/// A jar's manifest, read as java.util.jar.Manifest does. Immutable. Attribute names match in any case.
class Manifest {
 public:
  /// The lines up to and with a blank one.
  struct Section {
    std::vector<std::pair<std::string, std::string>> attributes;
    /// The section as it was written, which is what a signature covers. A name's several sections are all here.
    std::vector<std::string_view> texts;

    std::optional<std::string_view> get(std::string_view name) const;
  };
  using Sections = std::map<std::string, Section, std::less<>>;

  /// Throws SourceError, which names `location` and the line, if `content` is malformed.
  Manifest(Bytes content, std::string_view location);

  /// The manifest of `source`, or null if it has none. Throws SourceError.
  static std::shared_ptr<const Manifest> of(const ByteSource& source);
  /// The manifest among `files` of `source`, whose name may be in any case, as for java.util.jar.JarFile.
  static std::optional<Bytes> contentIn(const ByteSource& source, const std::vector<std::string>& files);

  const Bytes& content() const { return content_; }
  const Section& main() const { return main_; }
  const Sections& sections() const { return sections_; }

  /// An attribute of `package` ("a/b"), such as Implementation-Version: its own section's, or else the main one's.
  std::optional<std::string_view> packageAttribute(std::string_view package, std::string_view name) const;
  bool seals(std::string_view package) const;
  bool isMultiRelease() const;
  /// The Main-Class without the blanks around it; empty if there is none.
  std::string mainClass() const;
  /// The URLs of Class-Path, as they are written.
  std::vector<std::string> classPath() const;

 private:
  Bytes content_;
  Section main_;
  Sections sections_;
};

}  // namespace classload::vm
