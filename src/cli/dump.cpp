#include <classload/dump.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"

namespace classload::cli {
namespace {

/// The file that the system loader would define the class from, whether or not it could.
Bytes findClassFile(const RuntimeFlags& flags, const std::string& className) {
  Runtime::Options options = flags.options();
  options.core = Core::Auto;
  if (options.classPath.empty()) options.classPath.add(".");
  const Runtime runtime(std::move(options));
  if (std::optional<Bytes> file = runtime.systemLoader()->getResource(classFilePath(className))) return *file;
  // This throws, with the account of where the class was looked for.
  runtime.systemLoader()->loadClass(className);
  throw Error(className + " has no class file");
}

}  // namespace

int dump(const RuntimeFlags& flags, const std::string& subject) {
  refuseUrl(subject);
  const bool isFile = subject.ends_with(".class") || subject.starts_with('/') || subject.starts_with('.');
  const ClassDump dumped = dumpClass(isFile ? Bytes::copyOf(readFile(subject)) : findClassFile(flags, subject));
  printOut(dumped.text);
  return dumped.damageAt ? kFindings : kClean;
}

}  // namespace classload::cli
