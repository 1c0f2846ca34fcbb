#pragma once

#include <string>

#include "os/result.hpp"

// Opening, making, linking, moving and removing the entries of folders. Any of these calls may block.
namespace classload::os {

/// Whether an operation goes through a symbolic link at the end of its path, or acts on the link.
enum class LastLink : std::uint8_t { Follow, Keep };

/// Stands for the working folder where the descriptor of a folder is expected.
inline constexpr int kWorkingFolder = -100;

/// A path, and the open folder from which it starts if it is relative. It borrows both.
struct PathAt {
  PathAt(const std::string& path, int start = kWorkingFolder)  // NOLINT(google-explicit-constructor)
      : text(path.c_str()), folder(start) {}

  const char* text;
  int folder;
};

struct OpenOptions {
  enum class Access : std::uint8_t { Read, Write, ReadWrite };

  Access access = Access::Read;
  bool create = false;
  /// With `create`: fail if the file exists.
  bool exclusive = false;
  bool truncate = false;
  bool append = false;
  /// Each write waits until the device has the data, or the data and the attributes.
  bool syncData = false;
  bool syncAll = false;
  /// Bypass the page cache.
  bool direct = false;
  bool folderOnly = false;
  /// Keep makes the call fail on a link.
  LastLink lastLink = LastLink::Follow;
  /// The permissions of a new file, before the umask.
  int mode = 0666;

  bool mayChangeFile() const { return access != Access::Read || create || truncate; }
};

/// Gives a non-blocking descriptor, which no child process inherits.
Result openPath(PathAt path, const OpenOptions& options);

Result makeFolder(PathAt path, int mode);
/// A named pipe or a device, as the type bits of `mode` say.
Result makeNode(PathAt path, int mode, std::uint64_t device);
Result makeHardLink(PathAt existing, PathAt link);
Result makeSymbolicLink(const std::string& target, PathAt link);
Result renameEntry(PathAt from, PathAt to);
Result removeFile(PathAt path);
Result removeFolder(PathAt path);
Result removeFileOrFolder(const std::string& path);

Answer<std::string> readLink(PathAt link);
/// The absolute path, with every link resolved.
Answer<std::string> realPath(const std::string& path);
Answer<std::string> workingFolder();

}  // namespace classload::os
