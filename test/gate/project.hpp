#pragma once

#include <classload/check.hpp>

#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {

using Files = std::vector<ZipEntry>;

/// A class whose static `go` runs `code`, which leaves nothing.
inline ClassBuilder going(const std::string& name, const std::string& code = "nop") {
  return ClassBuilder(name).staticMethod("go", "()V", code + ", return");
}

inline std::string callOf(const std::string& name) { return "invokestatic " + name + ".go ()V"; }

inline ClassBuilder withMain(const std::string& name, const std::string& code = "nop") {
  return ClassBuilder(name).staticMethod("main", "([Ljava/lang/String;)V", code + ", return");
}

inline Files filesOf(const Classes& classes, Files files = {}, const std::string& folder = "") {
  for (const ClassBuilder& type : classes) {
    files.push_back({folder + classFilePath(type.name()), std::string(type.build().text())});
  }
  return files;
}

inline ZipEntry manifestOf(const std::string& lines) {
  return {"META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n" + lines + '\n'};
}

inline Names headingsOf(const CheckReport& report) {
  Names lines;
  for (const Finding& finding : report.findings) lines.push_back(finding.title + ' ' + finding.subject);
  return lines;
}

/// A folder of jars, which are checked through the library or by the command.
struct Project {
  void jar(const std::string& name, const Classes& classes, Files others = {}) const {
    folder.write(name, zipOf(filesOf(classes, std::move(others))));
  }

  /// `jars` and `options.provided` are searched in that order. All locations are names in the folder.
  CheckReport report(const Names& jars, CheckOptions options = {}, Core core = Core::BuiltIn) const {
    ClassPath path;
    for (const std::string& name : jars) path.add(folder.path(name));
    for (std::string& name : options.provided) path.add(name = folder.path(name));
    for (std::string& name : options.entryLocations) name = folder.path(name);
    const Runtime runtime({.core = core, .classPath = path});
    return check({runtime.systemLoader()}, options);
  }
  Names headings(const Names& jars, const CheckOptions& options = {}, Core core = Core::BuiltIn) const {
    return headingsOf(report(jars, options, core));
  }

  CommandResult command(Names words) const {
    words.insert(words.begin(), {commandPath(), "check"});
    return runCommand({.arguments = std::move(words), .folder = folder.path(), .environment = {"CLASSPATH"}});
  }
  int status(Names words) const { return command(std::move(words)).status; }

  TempFolder folder;
};

}  // namespace classload::test
