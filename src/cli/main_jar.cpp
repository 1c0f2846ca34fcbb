#include "cli/main_jar.hpp"

#include <classload/sources.hpp>

#include <boost/filesystem/operations.hpp>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"

namespace classload::cli {
namespace {

/// Add-Exports and Add-Opens list "MODULE/PACKAGE" between blanks.
void addPackagesOfAttribute(const vm::Manifest& manifest, std::string_view attribute, std::vector<std::string>& flags) {
  for (const std::string& package : splitArgumentFile(manifest.main().get(attribute).value_or(""))) {
    const std::vector<std::string_view> parts = vm::splitAtAny(package, "/=");
    if (parts.size() == 2 && !parts[0].empty() && !parts[1].empty() && package[parts[0].size()] == '/')
      flags.push_back(package);
  }
}

}  // namespace

std::shared_ptr<const vm::Manifest> manifestOfMainJar(const std::string& file, const ClassPath& path) {
  boost::system::error_code missing;
  if (!boost::filesystem::exists(file, missing)) throw Error("Unable to access jarfile " + file);
  try {
    std::shared_ptr<const ByteSource> jar = std::make_shared<JarSource>(file);
    for (const SourceHook& hook : path.hooks()) {
      if (hook.wrap) jar = hook.wrap(jar);
    }
    return vm::Manifest::of(*jar);
  } catch (const SourceError& error) {
    throw Error(vm::concat("Invalid or corrupt jarfile ", file, '\n', error.what()));
  }
}

std::string mainClassOf(const vm::Manifest* manifest, const std::string& file) {
  if (manifest == nullptr || manifest->mainClass().empty()) throw Error("no main manifest attribute, in " + file);
  return manifest->mainClass();
}

void addPackagesListed(const vm::Manifest& manifest, Runtime::Options& options) {
  addPackagesOfAttribute(manifest, "Add-Exports", options.addExports);
  addPackagesOfAttribute(manifest, "Add-Opens", options.addOpens);
}

}  // namespace classload::cli
