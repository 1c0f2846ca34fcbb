#include "os/resources.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/cgroups.hpp"
#include "os/pages.hpp"

namespace classload::os {
namespace {

CgroupLimits limitsOfProcess(Cgroups cgroups) {
  if (cgroups == Cgroups::Ignored) return {};
  static const CgroupLimits kLimits = CgroupLimits::read();
  return kLimits;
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
