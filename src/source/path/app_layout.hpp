#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/jar/manifest.hpp"
#include "source/path/open_location.hpp"

namespace classload::vm {

/// Where a jmod, a WAR or a Spring Boot jar keeps its classes. They are searched in the order of these fields.
struct AppLayout {
  /// Whether the archive's own root holds classes too, such as a launcher's.
  bool searchesRoot = false;
  std::string classesFolder;           ///< "WEB-INF/classes/"
  std::vector<std::string> libraries;  ///< the entries of its jars
  std::string folder;                  ///< the one above both: "WEB-INF/"

  /// The layout of `archive`, whose entries are `files`; nullopt for a plain jar. `manifest` may be null.
  static std::optional<AppLayout> of(const OpenLocation& archive, const std::vector<std::string>& files,
                                     const Manifest* manifest, LocationRules rules);
  /// The layout of an unpacked one; nullopt for a plain folder. On `java`'s own path, it takes a WAR's name to make
  /// one.
  static std::optional<AppLayout> ofFolder(const OpenLocation& folder, LocationRules rules);
};

}  // namespace classload::vm
