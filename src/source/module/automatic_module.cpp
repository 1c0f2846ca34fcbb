#include <algorithm>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "classfile/modified_utf8.hpp"
#include "source/module/java_names.hpp"
#include "source/module/module_declaration.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kServicesFolder = "META-INF/services";

std::string_view fileNameOf(std::string_view location) {
  location = location.substr(0, location.find_last_not_of("/!") + 1);
  return location.substr(location.find_last_of("/:") + 1);
}

/// The place of the first hyphen that is followed by a number and then by a dot or the end; else the size.
std::size_t versionHyphenIn(std::string_view stem) {
  for (std::size_t at = stem.find('-'); at != std::string_view::npos; at = stem.find('-', at + 1)) {
    const std::size_t end = std::min(stem.find_first_not_of("0123456789", at + 1), stem.size());
    if (end > at + 1 && (end == stem.size() || stem[end] == '.')) return at;
  }
  return stem.size();
}

/// For text that starts with a digit. What follows the sign of a pre-release or of a build may not be empty.
bool isVersion(std::string_view text) {
  const std::size_t sign = text.find_first_of("-+");
  return sign == std::string_view::npos || (sign + 1 < text.size() && text.find('+', sign + 1) != text.size() - 1);
}

/// The runs of ASCII letters and digits, between dots.
std::string nameFromStem(std::string_view stem) {
  std::string name;
  bool isInWord = false;
  for (const char letter : stem) {
    const bool wasInWord = std::exchange(isInWord, isAsciiLetter(letter) || isAsciiDigit(letter));
    if (isInWord && !wasInWord && !name.empty()) name += '.';
    if (isInWord) name += letter;
  }
  return name;
}

void deriveNameAndVersion(ModuleDeclaration& module, const PathElement& element, const Manifest* manifest) {
  std::string_view stem = fileNameOf(element.location);
  if (stem.ends_with(".jar")) stem.remove_suffix(std::string_view(".jar").size());
  const std::size_t hyphen = versionHyphenIn(stem);
  if (hyphen < stem.size() && isVersion(stem.substr(hyphen + 1))) module.version = stem.substr(hyphen + 1);

  const auto given = manifest != nullptr ? manifest->main().get("Automatic-Module-Name") : std::nullopt;
  module.name = given ? utf8ToModified(*given) : nameFromStem(stem.substr(0, hyphen));
  try {
    requireJavaName(module.name, "module name");
  } catch (const JavaException& error) {
    if (!given) throw;
    throwJava("java.lang.module.FindException", "Automatic-Module-Name: " + error.message());
  }
}

std::string_view keepInternalName(ModuleDeclaration& module, std::string_view name, std::string_view kind) {
  requireJavaName(name, kind);
  if (name.find('.') == std::string_view::npos) {
    throwJava("java.lang.IllegalArgumentException",
              concat(modifiedToUtf8(name), ": is not a qualified name of a Java class in a named package"));
  }
  return module.texts.emplace_front(slashed(name));
}

/// `lack` ends the message for a provider outside the module's packages.
void addProviders(ModuleDeclaration& module, std::string_view service, std::string_view lines, std::string_view lack) {
  ModuleProvides provided;
  for (const std::string_view line : splitAtAny(lines, "\r\n")) {
    const std::string provider = utf8ToModified(trimmed(line.substr(0, line.find('#'))));
    if (provider.empty()) continue;
    if (!module.packages.contains(packageOf(slashed(provider)))) {
      refuseDescriptor(concat("Provider class ", provider, lack));
    }
    provided.providers.push_back(keepInternalName(module, provider, "service provider name"));
  }
  if (provided.providers.empty()) return;
  provided.service = keepInternalName(module, service, "service type name");
  module.provides.push_back(std::move(provided));
}

}  // namespace

ModuleDeclaration deriveAutomaticModule(const SearchPath& path, const PathElement& element, int release) {
  const FileList files = path.list(element);
  if (!files) refuseDescriptor("It has no module-info.class, and its source cannot list its files");
  std::shared_ptr<const Manifest> manifest = element.manifest;
  if (const auto source = element.source.lock(); source && !manifest) manifest = Manifest::of(*source);

  ModuleDeclaration module;
  module.isAutomatic = true;
  module.requirements.push_back({.module = kJavaBaseName, .compiledVersion = {}});
  deriveNameAndVersion(module, element, manifest.get());
  addPackagesOf(*files, module);

  constexpr int kFirstToNameTheJar = 21;
  const std::string lack =
      release < kFirstToNameTheJar ? " not in module" : concat(" not in JAR file ", fileNameOf(element.location));
  for (const std::string& file : *files) {
    if (packageOf(file) != kServicesFolder || file.ends_with(".class")) continue;
    const std::string service = utf8ToModified(file.substr(kServicesFolder.size() + 1));
    const bool isNew = isJavaName(service, '.') && !module.providesService(slashed(service));
    if (const std::optional<FoundFile> found = isNew ? path.read(element, file) : std::nullopt) {
      addProviders(module, service, found->bytes.text(), lack);
    }
  }
  const std::string mainClass = manifest ? internalName(manifest->mainClass()) : "";
  if (isJavaName(mainClass, '/') && module.packages.contains(packageOf(mainClass))) module.mainClass = mainClass;
  return module;
}

}  // namespace classload::vm
