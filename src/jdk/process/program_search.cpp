#include "jdk/process/program_search.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/jdk.hpp"
#include "os/identity.hpp"

namespace classload::vm {
namespace {

/// As in the JDK, it is the parent's PATH that counts, and not the child's.
std::string programSearchPath(const Thread& thread) {
  const std::map<std::string, std::string>& given = permissionsOf(thread).variables;
  if (const auto found = given.find("PATH"); found != given.end()) return found->second;
  for (const auto& [name, value] : os::environmentVariables()) {
    if (name == "PATH") return value;
  }
  return ":/bin:/usr/bin";
}

/// They may be relative to the child's working folder.
std::vector<std::string> candidatesFor(const Thread& thread, const std::string& name) {
  if (name.find('/') != std::string::npos) return {name};
  const std::string path = programSearchPath(thread);
  std::vector<std::string> candidates;
  for (std::size_t at = 0; at <= path.size();) {
    const std::string folder = path.substr(at, path.find(':', at) - at);
    candidates.push_back(concat(folder.empty() ? "." : folder, '/', name));
    at += folder.size() + 1;
  }
  return candidates;
}

/// Whether the search goes on after this failure.
bool meansNotHere(os::Result failure) {
  constexpr std::array kErrors{ENOENT, ENOTDIR, ELOOP, ESTALE, ENODEV, ETIMEDOUT};
  return std::ranges::find(kErrors, -failure) != kErrors.end();
}

/// A file that is no executable format is taken for a shell script.
os::Answer<os::Process> spawnProgramOrScript(os::SpawnRequest request) {
  os::Answer<os::Process> started = os::spawn(request);
  if (started.result != -ENOEXEC) return started;
  request.arguments.front() = std::exchange(request.file, "/bin/sh");
  request.arguments.insert(request.arguments.begin(), request.file);
  return os::spawn(request);
}

}  // namespace

void throwLaunchFailure(const Thread& thread, os::Result failure) {
  const std::string reason = describeFailure(failure);
  throwJava("java.io.IOException", Jdk::of(thread).version() < 21
                                       ? concat("error=", -failure, ", ", reason)
                                       : concat("Exec failed, error: ", -failure, " (", reason, ") "));
}

os::Process startPermittedProgram(Thread& thread, os::SpawnRequest request) {
  const std::string name = request.file;
  if (name.empty()) throwLaunchFailure(thread, -ENOENT);
  FileGuard& guard = OpenFiles::of(thread).guard();
  const bool isUnrestricted = guard.allowsEveryProgram(thread);
  os::Result failure = 0;
  std::string refused;
  for (const std::string& candidate : candidatesFor(thread, name)) {
    const bool isRelative = !candidate.starts_with('/') && !request.folder.empty();
    const std::string path = isRelative ? concat(request.folder, '/', candidate) : candidate;
    const os::Result presence = systemCall(thread, os::checkAccess, path, 0);
    request.file = isUnrestricted ? candidate : guard.permittedProgram(thread, path);
    if (request.file.empty()) {
      if (refused.empty() && presence == 0) refused = path;
      continue;
    }
    os::Answer<os::Process> started{presence};
    if (presence == 0) started = systemCall(thread, spawnProgramOrScript, request);
    if (started.succeeded()) return std::move(started.value);
    if (started.result != -EACCES && !meansNotHere(started.result)) throwLaunchFailure(thread, started.result);
    if (failure != -EACCES) failure = started.result;
  }
  if (failure != 0 && refused.empty()) throwLaunchFailure(thread, failure);

  if (refused.empty()) refused = name;
  const std::string detail =
      concat("starting ", refused, " needs the permission \"programs\" for that file or a folder above it");
  refuseSilently(thread, detail, refused);
  throwJava("java.io.IOException", detail);
}

}  // namespace classload::vm
