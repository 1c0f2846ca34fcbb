#pragma once

#include <classload/runtime.hpp>

#include <optional>

#include "cli/arguments.hpp"
#include "cli/hotspot_flags.hpp"

namespace classload::cli {

/// The flags that describe a Runtime, which every subcommand takes in the spelling of `java`.
class RuntimeFlags {
 public:
  /// Their part of a subcommand's --help.
  static std::string_view help();

  /// Takes in `word`, and its value from `rest`, if it is one of these flags. Throws Error for a bad value.
  bool accept(const std::string& word, Arguments& rest);
  /// Takes in the text of JAVA_TOOL_OPTIONS or the like, where each flag is one word. Throws Error, which names
  /// `origin`, for any other word.
  void acceptVmOptions(std::string_view text, const std::string& origin);
  void setClassPath(std::string path) { classPath_ = std::move(path); }
  void forgetClassPath() { classPath_.reset(); }

  /// Whether -cp, -p, --patch-module, --location or CLASSPATH says where the classes are.
  bool namesClasses() const;
  bool hasLocations() const { return !locations_.empty(); }
  /// The options for a JDK's Runtime, with a class path that opens URLs and decrypts.
  Runtime::Options options() const;
  /// As options(), with `jar` in place of -cp.
  Runtime::Options optionsForJar(const std::string& jar) const;
  /// Throws Error if `path` is relative and -Duser.dir names another folder, in which java would look for it.
  void checkAgainstUserDir(std::string_view path) const;
  /// The value of -m: "MODULE" or "MODULE/CLASS". Empty if there was none.
  const std::string& mainModule() const { return options_.mainModule; }
  /// Empty unless --key-file was given.
  const std::string& keyFile() const { return keyFile_; }
  const HotSpotFlags& hotSpot() const { return hotSpot_; }
  /// One for each -javaagent.
  const std::vector<vm::AgentJar>& agents() const { return agents_; }
  /// Whether -verbose:class was given.
  bool logsClasses() const { return logsClasses_; }

 private:
  bool acceptWithValue(const std::string& word, Arguments& rest);
  bool acceptJoined(const std::string& word);
  void acceptOptionsFile(const std::string& path);
  void addAgent(const std::string& jarAndOptions);
  void addPatch(const std::string& moduleAndPath);
  void setProperty(const std::string& definition);
  Runtime::Options optionsWith(ClassPath path) const;

  Runtime::Options options_{.core = Core::Jdk};
  std::optional<std::string> classPath_;
  std::vector<std::string> locations_;
  std::string keyFile_;
  HotSpotFlags hotSpot_;
  std::vector<vm::AgentJar> agents_;
  bool logsClasses_ = false;
  bool isInOptionsFile_ = false;
};

}  // namespace classload::cli
