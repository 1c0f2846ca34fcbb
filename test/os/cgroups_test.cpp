#include "os/cgroups.hpp"

#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// A made-up /proc and /sys.
struct KernelFiles : TempFolder {
  KernelFiles(const std::string& groups, const std::string& mounts) {
    write("proc/self/cgroup", groups);
    write("proc/self/mountinfo", "21 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n" + mounts);
  }
  void set(const std::string& file, const std::string& text) const { write("sys/fs/cgroup/" + file, text + '\n'); }
  std::uint64_t memory() const { return os::CgroupLimits::read(path()).memoryBytes.value_or(0); }
  std::uint64_t processors() const { return os::CgroupLimits::read(path()).processors.value_or(0); }
};

const std::string kUnifiedMount = "30 21 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

TEST_CASE("cgroups of version 2 give the lowest limit on the way up") {
  const KernelFiles kernel("0::/pods/pod:1/box\n", kUnifiedMount);
  kernel.set("pods/pod:1/box/memory.max", "max");
  kernel.set("pods/pod:1/box/cpu.max", "max 100000");
  CHECK(kernel.memory() == 0);
  CHECK(kernel.processors() == 0);
  kernel.set("pods/memory.max", "9000");
  kernel.set("pods/pod:1/memory.max", "5000");
  kernel.set("pods/cpu.max", "250000 100000");
  kernel.set("pods/pod:1/cpu.max", "400000 50000");
  kernel.set("pods/other/memory.max", "1");
  CHECK(kernel.memory() == 5000);
  CHECK(kernel.processors() == 3);
  kernel.set("pods/pod:1/box/cpu.max", "1000 100000");
  CHECK(kernel.processors() == 1);
}

TEST_CASE("cgroups in a namespace are read at the mount point") {
  const KernelFiles kernel(GENERATE("0::/\n", "0::/../elsewhere\n", "0::/name/from/outside\n"), kUnifiedMount);
  kernel.set("memory.max", "7000");
  kernel.write("sys/fs/elsewhere/memory.max", "1");
  CHECK(kernel.memory() == 7000);
}

TEST_CASE("cgroups of version 1 are found by controller, below the group that is mounted") {
  const KernelFiles kernel("5:cpuset:/\n4:memory:/docker/a b/job\n3:cpu,cpuacct:/docker/a b\n0::/\n",
                           "31 21 0:27 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
                           "32 21 0:28 /docker/a\\040b /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
                           "33 21 0:29 /docker/a\\040b /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
                           "34 21 0:28 /docker/other /mnt rw - cgroup cgroup rw,memory\n"
                           "35 21 0:30 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n");
  kernel.set("memory/memory.limit_in_bytes", "9223372036854771712");
  kernel.set("cpu,cpuacct/cpu.cfs_quota_us", "-1");
  kernel.set("cpu,cpuacct/cpu.cfs_period_us", "100000");
  CHECK(kernel.memory() == 0);
  CHECK(kernel.processors() == 0);
  kernel.set("memory/job/memory.stat", "cache 12\nhierarchical_memory_limit 8000\nhierarchical_memsw_limit 9000");
  CHECK(kernel.memory() == 8000);
  kernel.set("memory/job/memory.limit_in_bytes", "6000");
  kernel.set("cpu,cpuacct/cpu.cfs_quota_us", "200000");
  CHECK(kernel.memory() == 6000);
  CHECK(kernel.processors() == 2);
}

TEST_CASE("cgroups that are absent or not mounted set no limit") {
  CHECK_FALSE(os::CgroupLimits::read(TempFolder().path()).memoryBytes);
  CHECK(KernelFiles("4:memory:/a\n0::/a\n", "").memory() == 0);
}

}  // namespace
}  // namespace classload::test
