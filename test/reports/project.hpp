#pragma once

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {

/// A folder in which the command runs.
struct Project : TempFolder {
  void put(const std::string& root, const Classes& classes) const {
    for (const ClassBuilder& type : classes) write(root + '/' + classFilePath(type.name()), type.build().span());
  }
  void pack(const std::string& jar, const Classes& classes, std::vector<ZipEntry> files = {}) const {
    for (const ClassBuilder& type : classes) {
      const Bytes bytes = type.build();
      files.push_back({classFilePath(type.name()), {bytes.span().begin(), bytes.span().end()}});
    }
    write(jar, zipOf(files));
  }
  CommandResult command(Names words) const {
    words.insert(words.begin(), commandPath());
    return runCommand({.arguments = std::move(words), .folder = path(), .environment = {"CLASSPATH"}});
  }
  nlohmann::json json(Names words, const std::string& format = "json") const {
    words.insert(words.end(), {"--format", format});
    return nlohmann::json::parse(command(std::move(words)).out);
  }
  /// The title and the subject of each finding.
  Names headings(const std::string& classPath) const {
    const nlohmann::json report = json({"check", "-cp", classPath});
    Names all;
    for (const nlohmann::json& finding : report["findings"]) {
      all.push_back(finding["title"].get<std::string>() + ' ' + finding["subject"].get<std::string>());
    }
    return all;
  }
};

/// A class that needs the class `other`.
inline ClassBuilder needing(const std::string& name, const std::string& other) {
  return running(name, "getstatic " + other + ".n I");
}

/// A class whose `run` calls that of `other`.
inline ClassBuilder calling(const std::string& name, const std::string& other) {
  return running(name, "invokestatic " + other + ".run ()I");
}

}  // namespace classload::test
