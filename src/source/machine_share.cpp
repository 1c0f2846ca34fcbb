#include "source/machine_share.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "source/cgroups.hpp"

namespace classload::vm {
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
  const auto installed =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return std::min(installed, limitsOfProcess(cgroups).memoryBytes.value_or(installed));
}

std::uint64_t HeapShare::of(std::uint64_t memoryBytes) const {
  // HotSpot's default for MaxHeapSize: 96 MiB, and 30% more for 64 bits.
  constexpr std::uint64_t kSmallHeap = (std::uint64_t{96} << 20) * 13 / 10;
  const auto share = [memory = static_cast<double>(std::min<std::uint64_t>(memoryBytes, INT64_MAX))](double part) {
    return static_cast<std::uint64_t>(memory * part / 100);
  };
  const std::uint64_t small = share(percentOfSmallMemory);
  return small < kSmallHeap ? small : std::max(share(percent), kSmallHeap);
}

}  // namespace classload::vm
