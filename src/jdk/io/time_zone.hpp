#pragma once

#include <string>

namespace classload::vm {

/// The name of the zone, such as "Europe/Paris", that `file` links to or is a copy of. Empty if there is none.
/// `database` is the folder of all zones.
std::string zoneOfFile(const std::string& file, const std::string& database);

/// The zone that TZ names, or else that of /etc/localtime. Empty if neither tells.
std::string systemTimeZone();

}  // namespace classload::vm
