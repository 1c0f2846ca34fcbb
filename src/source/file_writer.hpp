#pragma once

#include <classload/errors.hpp>

#include <functional>
#include <string>
#include <string_view>

#include "os/output_file.hpp"

namespace classload::vm {

/// What a FileWriter writes, and so what it may replace.
struct FileKind {
  /// With its article: "a baseline".
  std::string_view name;
  /// Whether the regular file at `path`, which is not empty, is of this kind. Throwing an Error means no.
  std::function<bool(const std::string& path)> matches;
};

/// Writes a whole file, so that a failure or a crash leaves the old one as it was. The new content goes into a file
/// beside the target, which is synced and then renamed. A symbolic link is followed, even if it dangles. The new file
/// gets the old one's mode and, where that is allowed, its owner.
///
/// A pipe, a device and a descriptor of this process, such as /dev/stdout, are written to directly.
class FileWriter {
 public:
  /// Changes nothing yet. Throws Error if `path` cannot be written. Unless `force` is set, it also throws Error if a
  /// file that is neither empty nor of this `kind` is there.
  FileWriter(std::string path, FileKind kind, bool force = false);

  /// Checks as the constructor does, and writes. Throws Error, which names the path and the cause.
  void write(std::string_view content) const;

 private:
  os::OutputFile checkedTarget() const;
  bool isOfOwnKind() const;

  std::string path_;
  FileKind kind_;
  bool force_;
};

}  // namespace classload::vm
