#include "os/cgroups.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>
#include <vector>

#include "os/descriptor.hpp"

// The files are described in cgroups(7), proc(5) and the kernel's admin guide.
namespace classload::os {
namespace {

using GroupLimit = std::optional<std::uint64_t>;

/// Empty if it cannot be read. The kernel's files do not tell their size.
std::string kernelFile(const std::string& path) {
  std::string text;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return text;
  std::array<char, 4096> block{};
  for (ssize_t count = 0; (count = ::read(file.get(), block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(count));
  }
  return text;
}

/// Empty fields count too.
std::vector<std::string_view> fieldsOf(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (std::size_t start = 0; start <= text.size(); start += fields.back().size() + 1) {
    fields.push_back(text.substr(start, text.find(separator, start) - start));
  }
  return fields;
}

/// The number at the start of `text`. "No limit" is spelt "max", "-1", or as a number close to 2^63.
GroupLimit limitAtStartOf(std::string_view text) {
  constexpr std::uint64_t kNoLimit = std::uint64_t{1} << 62;
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number != 0 && number < kNoLimit ? GroupLimit(number) : std::nullopt;
}

void lowerTo(GroupLimit& limit, GroupLimit other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

bool listsController(std::string_view list, std::string_view controller) {
  const std::vector<std::string_view> names = fieldsOf(list, ',');
  return std::find(names.begin(), names.end(), controller) != names.end();
}

/// mountinfo spells a blank or a backslash in octal, as "\040".
std::string withoutOctalEscapes(std::string_view field) {
  std::string text;
  for (std::size_t at = 0; at < field.size(); ++at) {
    unsigned code = static_cast<unsigned char>(field[at]);
    if (code == '\\' && at + 3 < field.size()) {
      std::from_chars(field.data() + at + 1, field.data() + at + 4, code, 8);
      at += 3;
    }
    text += static_cast<char>(code);
  }
  return text;
}

/// The process's group for one controller.
struct ControlGroup {
  bool isVersion1 = false;
  /// The group's folder, and then each one above it up to the mount point.
  std::vector<std::string> folders;
};

class GroupFinder {
 public:
  explicit GroupFinder(const std::string& root)
      : root_(root),
        memberships_(kernelFile(root + "/proc/self/cgroup")),
        mounts_(kernelFile(root + "/proc/self/mountinfo")) {}

  /// On a system with both versions, a controller that version 1 does not have belongs to version 2.
  ControlGroup groupFor(std::string_view controller) const {
    if (const auto path = pathIn(controller)) return {true, foldersOf(*path, controller)};
    if (const auto path = pathIn("")) return {false, foldersOf(*path, "")};
    return {};
  }

 private:
  /// A line is "ID:CONTROLLERS:PATH". Version 2 has no controllers there.
  std::optional<std::string_view> pathIn(std::string_view controller) const {
    for (const std::string_view line : fieldsOf(memberships_, '\n')) {
      const std::vector<std::string_view> fields = fieldsOf(line, ':');
      if (fields.size() >= 3 && listsController(fields[1], controller)) {
        return line.substr(fields[0].size() + fields[1].size() + 2);
      }
    }
    return std::nullopt;
  }

  /// A line is "ID PARENT DEVICE GROUP MOUNT-POINT ... - TYPE SOURCE OPTIONS", where GROUP is the group at the top.
  std::vector<std::string> foldersOf(std::string_view path, std::string_view controller) const {
    std::vector<std::string> folders;
    bool isPlaced = false;
    for (const std::string_view line : fieldsOf(mounts_, '\n')) {
      if (line.find(controller.empty() ? " - cgroup2 " : " - cgroup ") == std::string_view::npos) continue;
      const std::vector<std::string_view> fields = fieldsOf(line, ' ');
      if (fields.size() < 5 || (!controller.empty() && !listsController(fields.back(), controller))) continue;
      const std::string top = fields[3] == "/" ? "" : withoutOctalEscapes(fields[3]);
      const bool isBelowTop = (std::string(path) + '/').starts_with(top + '/') && !path.starts_with("/..");
      if (isPlaced && !isBelowTop) continue;
      isPlaced = isBelowTop;
      // A container may see its own group under a name from outside. The mount point is then that group.
      folders = {root_ + withoutOctalEscapes(fields[4])};
      for (const std::string_view name : fieldsOf(isBelowTop ? path.substr(top.size()) : "", '/')) {
        if (!name.empty()) folders.insert(folders.begin(), folders.front() + '/' + std::string(name));
      }
    }
    return folders;
  }

  std::string root_;
  std::string memberships_;
  std::string mounts_;
};

GroupLimit memoryLimitOf(const ControlGroup& group) {
  GroupLimit limit;
  for (const std::string& folder : group.folders) {
    lowerTo(limit, limitAtStartOf(kernelFile(folder + (group.isVersion1 ? "/memory.limit_in_bytes" : "/memory.max"))));
  }
  // Version 1 also tells of the groups above the mount point. There are none above the one that has a release_agent.
  if (group.isVersion1 && !group.folders.empty() &&
      ::access((group.folders.back() + "/release_agent").c_str(), F_OK) != 0) {
    constexpr std::string_view kInherited = "hierarchical_memory_limit ";
    const std::string statistics = kernelFile(group.folders.front() + "/memory.stat");
    if (const std::size_t at = statistics.find(kInherited); at != std::string::npos) {
      lowerTo(limit, limitAtStartOf(std::string_view(statistics).substr(at + kInherited.size())));
    }
  }
  return limit;
}

GroupLimit processorLimitOf(const ControlGroup& group) {
  GroupLimit limit;
  for (const std::string& folder : group.folders) {
    // Version 2 has "QUOTA PERIOD" in one file.
    const std::string text = kernelFile(folder + (group.isVersion1 ? "/cpu.cfs_quota_us" : "/cpu.max"));
    const GroupLimit quota = limitAtStartOf(text);
    if (!quota) continue;
    const GroupLimit period =
        limitAtStartOf(group.isVersion1 ? kernelFile(folder + "/cpu.cfs_period_us") : text.substr(text.find(' ') + 1));
    if (period) lowerTo(limit, (*quota + *period - 1) / *period);
  }
  return limit;
}

}  // namespace

CgroupLimits CgroupLimits::read(const std::string& root) {
  const GroupFinder finder(root);
  return {memoryLimitOf(finder.groupFor("memory")), processorLimitOf(finder.groupFor("cpu"))};
}

}  // namespace classload::os
