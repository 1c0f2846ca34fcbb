#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "jdk/jdk_settings.hpp"
#include "os/paths.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

enum class FileUse : std::uint8_t {
  Inspect,  // its attributes: allowed as Read is, and for the folders on the way to what may be read
  Read,
  Write,
};

using os::LastLink;

/// Decides which files Java code may use. Thread-safe.
class FileGuard {
 public:
  explicit FileGuard(const JdkSettings& settings);

  bool allowsEverywhere(FileUse use) const { return use == FileUse::Write ? writesEverywhere_ : readsEverywhere_; }
  /// Throws SecurityException unless the place that `path` leads to is open to that use.
  void require(Thread& thread, const std::string& path, FileUse use, LastLink last = LastLink::Follow);

 private:
  /// Whether the permissions, the JDK or the class path open `place` to that use. It may block.
  bool settingsAllow(const std::string& place, FileUse use);

  std::string javaHome_;
  std::vector<std::string> writable_;
  std::vector<std::string> readable_;
  std::vector<std::string> classPath_;
  bool writesEverywhere_;
  bool readsEverywhere_;

  std::once_flag classPathFound_;
  std::once_flag linksFound_;
  std::vector<std::string> linkedFromJdk_;
};

}  // namespace classload::vm
