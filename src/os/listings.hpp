#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "os/result.hpp"

// Reading the entries of a folder, and of a table of mounted file systems. Any of these calls may block.
namespace classload::os {

class FolderReader {
 public:
  /// Reads the open folder through a descriptor of its own, from the first entry.
  static Answer<FolderReader> open(int folder);

  /// The next name, "." and ".." among them. Empty at the end.
  Answer<std::string> next() const;

 private:
  struct Close {
    void operator()(void* entries) const noexcept;
  };

  std::unique_ptr<void, Close> entries_;
};

struct Mount {
  std::string device;
  std::string folder;
  std::string type;
  std::string options;
};

/// Reads a file in the format of /proc/mounts.
class MountReader {
 public:
  static Answer<MountReader> open(const std::string& path);

  /// Nullopt at the end. The line is read into `buffer`, and cut to its size.
  std::optional<Mount> next(std::span<char> buffer) const;
  /// Passes over a line and gives its length; -1 at the end.
  std::int64_t skipLine() const;
  void rewind() const;

 private:
  struct Close {
    void operator()(std::FILE* lines) const noexcept;
  };

  std::unique_ptr<std::FILE, Close> lines_;
};

}  // namespace classload::os
