#pragma once

#include <array>
#include <string>

#include "os/result.hpp"

// Watching folders for changes.
namespace classload::os {

/// The size of an event without its name.
extern const std::int32_t kInotifyEventBytes;
/// Where an event has its watch, mask, cookie, length of name and name.
extern const std::array<std::int32_t, 5> kInotifyEventOffsets;

/// Gives a non-blocking descriptor, which no child process inherits.
Result openInotify();
/// Gives the number of the watch.
Result addInotifyWatch(int inotify, const std::string& folder, std::uint32_t mask);
Result removeInotifyWatch(int inotify, int watch);

}  // namespace classload::os
