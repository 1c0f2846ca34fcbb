#pragma once

#include <classload/class_path.hpp>

#include <optional>
#include <string>
#include <vector>

#include "source/credentials.hpp"
#include "source/path/location_rules.hpp"

namespace classload::vm {

/// The text of a Location, taken apart.
struct Address {
  Address(const Location& location, LocationRules textRules);

  /// The same for all spellings of one place. It has the credentials, which may choose the file, so it is never shown.
  std::string identity() const;

  LocationRules rules;
  std::string path;                  ///< the outermost file or folder, if it is on this machine
  std::optional<RemoteUrl> url;      ///< or else its URL, for the hooks to open
  std::vector<std::string> entries;  ///< the jars within it, and perhaps a folder within the last
};

}  // namespace classload::vm
