#include <classload/errors.hpp>
#include <classload/testing/sources.hpp>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/exception.hpp>
#include <boost/filesystem/operations.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "base/text.hpp"
#include "os/child_process.hpp"
#include "source/jdk/jdk_home.hpp"

namespace classload::testing {
namespace {

namespace fs = boost::filesystem;
using vm::concat;

/// Everything that decides what javac produces.
struct Job {
  std::string jdkVersion;
  std::vector<std::string> command;
  MemorySource::Files inputs;  // by their paths in the working folder
};

/// Removes a working folder however its job ends.
struct Scratch {
  fs::path folder;

  ~Scratch() {
    boost::system::error_code ignored;
    fs::remove_all(folder, ignored);
  }
};

fs::path findJavac(const vm::JdkHome& jdk) {
  const fs::path home = jdk.home;
  for (const fs::path& javac : {home / "bin/javac", home.parent_path() / "bin/javac"}) {
    if (fs::exists(javac)) return javac;
    if (home.filename() != "jre") break;
  }
  throw Error(concat("cannot compile Java: the runtime at ", jdk.home, " has no bin/javac"));
}

MemorySource::Files filesOf(const ByteSource& source) {
  const std::optional<std::vector<std::string>> paths = source.list();
  if (!paths) throw Error(concat("cannot compile against ", source.location(), ", which cannot list its files"));
  MemorySource::Files files;
  for (const std::string& path : *paths) {
    if (std::optional<Bytes> content = source.read(path)) files.emplace(path, std::move(*content));
  }
  return files;
}

Job planJob(const std::vector<JavaFile>& files, const JavacOptions& options) {
  const vm::JdkHome jdk = vm::JdkHome::find(options.javaHome);
  Job job{jdk.version,
          {findJavac(jdk).string(), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8",
           "-proc:none", "-cp", "lib", "-d", "classes"},
          {}};
  job.command.insert(job.command.end(), options.flags.begin(), options.flags.end());
  for (const JavaFile& file : files) {
    job.command.push_back(concat("src/", vm::slashed(file.className), ".java"));
    job.inputs.emplace(job.command.back(), Bytes::copyOf(file.text));
  }
  for (const std::shared_ptr<const ByteSource>& source : options.classPath) {
    if (!source) throw Error("cannot compile against a null source");
    for (const auto& [path, content] : filesOf(*source)) {
      // A class's path has no dot but that of its ending, so none of these leaves the folder.
      if (path.ends_with(".class") && path.find('.') == path.rfind('.')) job.inputs.emplace("lib/" + path, content);
    }
  }
  return job;
}

std::string digestOf(const Job& job) {
  boost::uuids::uuid digest{};
  const auto add = [&](std::string_view text) {
    digest = boost::uuids::name_generator_sha1(digest)(text.data(), text.size());
  };
  add(job.jdkVersion);
  for (const std::string& word : job.command) add(word);
  for (const auto& [path, content] : job.inputs) {
    add(path);
    add(content.text());
  }
  return to_string(digest);
}

fs::path cacheFolder() {
  const auto isSet = [](const char* value) { return value != nullptr && *value != '\0'; };
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); isSet(cache)) return fs::path(cache) / "classload/javac";
  if (const char* home = std::getenv("HOME"); isSet(home)) return fs::path(home) / ".cache/classload/javac";
  throw Error("cannot compile Java: neither XDG_CACHE_HOME nor HOME names a place for the result");
}

void writeFile(const fs::path& path, const Bytes& content) {
  fs::create_directories(path.parent_path());
  std::ofstream out(path.string(), std::ios::binary);
  if (!(out << content.text() << std::flush)) throw Error(concat("cannot write ", path.string()));
}

/// Runs `command` in `folder`, with all that it prints going to the file "log" there. Tells whether it succeeded.
bool run(const std::vector<std::string>& command, const fs::path& folder) {
  try {
    return os::runProgram(command, folder.string(), "log");
  } catch (const std::system_error& error) {
    throw Error(concat("cannot start ", command[0], ": ", error.code().message()));
  }
}

void compile(const Job& job, const fs::path& result) {
  const Scratch scratch{result.parent_path() / fs::unique_path("work-%%%%%%%%%%%%%%%%")};
  fs::create_directories(scratch.folder / "classes");
  for (const auto& [path, content] : job.inputs) writeFile(scratch.folder / path, content);
  if (!run(job.command, scratch.folder)) {
    const Bytes log = DirectorySource(scratch.folder.string()).read("log").value_or(Bytes());
    throw Error(concat("javac failed:\n", log.text()));
  }
  // The result appears whole or not at all. If another process was quicker, its result is as good.
  boost::system::error_code error;
  fs::rename(scratch.folder / "classes", result, error);
  if (error && !fs::exists(result)) throw Error(concat("cannot create ", result.string(), ": ", error.message()));
}

}  // namespace

std::shared_ptr<MemorySource> compileJava(const std::vector<JavaFile>& files, const JavacOptions& options) try {
  const Job job = planJob(files, options);
  const fs::path result = cacheFolder() / digestOf(job);
  if (!fs::exists(result)) compile(job, result);
  return std::make_shared<MemorySource>(filesOf(DirectorySource(result.string())), "javac");
} catch (const fs::filesystem_error& error) {
  throw Error(concat("cannot compile Java: ", error.what()));
}

}  // namespace classload::testing
