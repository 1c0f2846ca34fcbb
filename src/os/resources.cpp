#include "os/resources.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "os/cgroups.hpp"
#include "os/pages.hpp"

namespace classload::os {
namespace {

CgroupLimits limitsOfProcess(Cgroups cgroups) {
  if (cgroups == Cgroups::Ignored) return {};
  // A forked child runs an unfinished call_once again, whereas it would wait for good at a static's initializer.
  static constinit std::once_flag isRead;
  static constinit CgroupLimits limits{};
  std::call_once(isRead, [] { limits = CgroupLimits::read(); });
  return limits;
}

}  // namespace

unsigned usableProcessors(Cgroups cgroups) {
  // One cpu_set_t has room for 1,024 processors, and Linux may be built for 8,192.
  std::array<cpu_set_t, 8> mask{};
  const long allowed = sched_getaffinity(0, sizeof mask, mask.data()) == 0 ? CPU_COUNT_S(sizeof mask, mask.data())
                                                                           : sysconf(_SC_NPROCESSORS_ONLN);
  const auto count = static_cast<std::uint64_t>(std::max(1L, allowed));
  return static_cast<unsigned>(std::min(count, limitsOfProcess(cgroups).processors.value_or(count)));
}

std::uint64_t usableMemory(Cgroups cgroups) {
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * pageSize();
  return std::min(installed, limitsOfProcess(cgroups).memoryBytes.value_or(installed));
}

}  // namespace classload::os
