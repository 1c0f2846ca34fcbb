#include "os/paths.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>

namespace classload::os {
namespace {

static_assert(kWorkingFolder == AT_FDCWD);

using PathBuffer = std::array<char, PATH_MAX>;

int openFlagsOf(const OpenOptions& options) {
  int flags = O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
  if (options.access == OpenOptions::Access::Write) flags |= O_WRONLY;
  if (options.access == OpenOptions::Access::ReadWrite) flags |= O_RDWR;
  if (options.create) flags |= O_CREAT;
  if (options.exclusive) flags |= O_EXCL;
  if (options.truncate) flags |= O_TRUNC;
  if (options.append) flags |= O_APPEND;
  if (options.syncData) flags |= O_DSYNC;
  if (options.syncAll) flags |= O_SYNC;
  if (options.direct) flags |= O_DIRECT;
  if (options.folderOnly) flags |= O_DIRECTORY;
  if (options.lastLink == LastLink::Keep) flags |= O_NOFOLLOW;
  return flags;
}

template <class Fill>
Answer<std::string> pathFilledBy(const Fill& fill) {
  PathBuffer buffer{};
  const Result result = retrying([&] { return fill(buffer); });
  return {result, result < 0 ? "" : buffer.data()};
}

}  // namespace

Result openPath(PathAt path, const OpenOptions& options) {
  return retrying([&] { return ::openat(path.folder, path.text, openFlagsOf(options), options.mode); });
}

Result makeFolder(PathAt path, int mode) {
  return retrying([&] { return ::mkdirat(path.folder, path.text, mode); });
}

Result makeNode(PathAt path, int mode, std::uint64_t device) {
  return retrying([&] { return ::mknodat(path.folder, path.text, mode, device); });
}

Result makeHardLink(PathAt existing, PathAt link) {
  return retrying([&] { return ::linkat(existing.folder, existing.text, link.folder, link.text, 0); });
}

Result makeSymbolicLink(const std::string& target, PathAt link) {
  return retrying([&] { return ::symlinkat(target.c_str(), link.folder, link.text); });
}

Result renameEntry(PathAt from, PathAt to) {
  return retrying([&] { return ::renameat(from.folder, from.text, to.folder, to.text); });
}

Result removeFile(PathAt path) {
  return retrying([&] { return ::unlinkat(path.folder, path.text, 0); });
}

Result removeFolder(PathAt path) {
  return retrying([&] { return ::unlinkat(path.folder, path.text, AT_REMOVEDIR); });
}

Result removeFileOrFolder(const std::string& path) {
  return retrying([&] { return std::remove(path.c_str()); });
}

Answer<std::string> readLink(PathAt link) {
  return pathFilledBy(
      [&](PathBuffer& into) { return ::readlinkat(link.folder, link.text, into.data(), into.size() - 1); });
}

Answer<std::string> realPath(const std::string& path) {
  return pathFilledBy([&](PathBuffer& into) { return ::realpath(path.c_str(), into.data()) == nullptr ? -1 : 0; });
}

Answer<std::string> workingFolder() {
  return pathFilledBy([](PathBuffer& into) { return ::getcwd(into.data(), into.size()) == nullptr ? -1 : 0; });
}

}  // namespace classload::os
