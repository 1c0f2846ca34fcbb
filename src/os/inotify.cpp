#include "os/inotify.hpp"

#include <sys/inotify.h>

#include <cstddef>

namespace classload::os {

const std::int32_t kInotifyEventBytes = sizeof(inotify_event);
const std::array<std::int32_t, 5> kInotifyEventOffsets{offsetof(inotify_event, wd), offsetof(inotify_event, mask),
                                                       offsetof(inotify_event, cookie), offsetof(inotify_event, len),
                                                       offsetof(inotify_event, name)};

Result openInotify() {
  return retrying([] { return ::inotify_init1(IN_CLOEXEC | IN_NONBLOCK); });
}

Result addInotifyWatch(int inotify, const std::string& folder, std::uint32_t mask) {
  return retrying([&] { return ::inotify_add_watch(inotify, folder.c_str(), mask); });
}

Result removeInotifyWatch(int inotify, int watch) {
  return retrying([&] { return ::inotify_rm_watch(inotify, watch); });
}

}  // namespace classload::os
