#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "jdk/jdk_settings.hpp"
#include "os/paths.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

class SearchPath;
struct FoundFile;

enum class FileUse : std::uint8_t {
  Inspect,  // its attributes: allowed as Read is, and for the folders on the way to what may be read
  Read,
  Write,
};

using os::LastLink;

/// Decides which files Java code may use: by the permissions of the acting plug-in, or else the Runtime's. Thread-safe.
class FileGuard {
 public:
  explicit FileGuard(const JdkSettings& settings);

  void addPlugin(Thread& thread, const Loader& root);
  void removePlugin(const PluginState& plugin);

  bool allowsEverywhere(Thread& thread, FileUse use);
  /// Whether the place that `path` leads to is open to that use. It raises no event.
  bool allows(Thread& thread, const std::string& path, FileUse use, LastLink last = LastLink::Follow);
  /// The same, but it reports a refusal. For a question whose answer is then that of an absent file.
  bool reveals(Thread& thread, const std::string& path, FileUse use, LastLink last = LastLink::Follow);
  /// The same, but it throws SecurityException.
  void require(Thread& thread, const std::string& path, FileUse use, LastLink last = LastLink::Follow);
  /// As reveals(), for a resource in a folder that a manifest of `path` names.
  bool revealsResource(Thread& thread, const SearchPath& path, const FoundFile& found);

  bool allowsEveryProgram(Thread& thread);
  /// What to execute for `path`, such that Java code cannot make it lead elsewhere meanwhile. Empty unless the code may
  /// start that program. It raises no event.
  std::string permittedProgram(Thread& thread, const std::string& path);

 private:
  /// What one set of permissions opens.
  struct Grants {
    explicit Grants(const Permissions& permissions);
    bool reachesEverywhere(FileUse use) const { return use == FileUse::Write ? writesEverywhere : readsEverywhere; }

    std::vector<std::string> writable;
    std::vector<std::string> readable;
    std::vector<std::string> programs;
    bool writesEverywhere;
    bool readsEverywhere;
    bool seesClassPath = true;
  };

  /// `plugin` may be null.
  std::shared_ptr<const Grants> grantsOf(const PluginState* plugin);
  bool allowsFor(Thread& thread, const PluginState* plugin, const std::string& path, FileUse use, LastLink last);
  /// Whether the permissions, the JDK or the class path open `place` to that use. It may block.
  bool settingsAllow(const Grants& grants, const std::string& place, FileUse use);

  std::string javaHome_;
  std::shared_ptr<const Grants> ofRuntime_;
  std::vector<std::string> classPath_;

  std::once_flag classPathFound_;
  std::once_flag linksFound_;
  std::vector<std::string> linkedFromJdk_;

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::shared_ptr<const Grants>> ofPlugins_;
};

/// For LoaderSettings::mayHaveResource.
bool mayHaveResource(Mutator& mutator, const SearchPath& path, const FoundFile& found);

}  // namespace classload::vm
