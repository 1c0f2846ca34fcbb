#pragma once

#include <chrono>
#include <optional>
#include <string>

// The locale and the time zone that the environment names. Both calls may read files, and so may block.
namespace classload::os {

/// The locale's character set, as the system spells it. Nullopt if the environment names a locale that is not
/// installed. The process's own locale stays as it is.
std::optional<std::string> localeCharacterSet();

/// How far local time is ahead of UTC now. Zero if that cannot be told.
std::chrono::seconds localTimeOffset();

}  // namespace classload::os
