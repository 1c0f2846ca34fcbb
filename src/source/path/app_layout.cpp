#include "source/path/app_layout.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <set>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

bool hasExtension(const OpenLocation& archive, std::string_view extension) {
  std::string_view url = archive.url;
  url = url.substr(0, url.find_first_of("?#"));
  url = url.substr(0, url.find_last_not_of("!/") + 1);
  return endsIgnoringCase(archive.location, extension) || endsIgnoringCase(url, extension);
}

bool hasFolder(const std::vector<std::string>& files, std::string_view folder) {
  return std::any_of(files.begin(), files.end(), [&](const std::string& file) { return file.starts_with(folder); });
}

void addJarsOf(std::string_view folder, const std::vector<std::string>& files, std::vector<std::string>& jars) {
  for (const std::string& file : files) {
    if (file.starts_with(folder) && file.find('/', folder.size()) == std::string::npos && file.ends_with(".jar")) {
      jars.push_back(file);
    }
  }
}

bool isUnpacked(const OpenLocation& application) { return !application.source->isArchive(); }

/// The order of a walk through folders that sorts each one: "lib/z.jar" comes before "lib-provided/a.jar".
bool comesFirstInWalk(const std::string& one, const std::string& other) {
  return splitAtAny(one, "/") < splitAtAny(other, "/");
}

/// "./lib//a/" gives "lib/a".
std::string withoutEmptySteps(std::string_view path) {
  std::string plain;
  for (const std::string_view step : splitAtAny(path, "/")) {
    if (!step.empty() && step != ".") plain.append(plain.empty() ? "" : "/").append(step);
  }
  return plain;
}

/// Whether `name` is one of the sorted `files`, or a folder of them. In a location, "!/" would mean something else.
bool liesAmong(const std::vector<std::string>& files, const std::string& name) {
  if (name.find("!/") != std::string::npos) return false;
  if (std::binary_search(files.begin(), files.end(), name)) return true;
  const std::string folder = name + '/';
  const auto first = std::lower_bound(files.begin(), files.end(), folder);
  return first != files.end() && first->starts_with(folder);
}

/// Spring Boot's classpath.idx has a line `- "BOOT-INF/lib/a.jar"` for each jar. Those that it leaves out go first.
/// What is not among the folder's `files` does not count, as a location can be read by Java code.
void orderByIndex(const OpenLocation& folder, std::vector<std::string> files, std::string_view indexPath,
                  std::vector<std::string>& jars) {
  std::sort(files.begin(), files.end());
  const Bytes index = folder.source->read(indexPath).value_or(Bytes());
  std::set<std::string> listed;
  std::vector<std::string> ordered;
  for (std::string_view line : splitAtAny(index.text(), "\r\n")) {
    line = trimmed(line);
    if (line.empty()) continue;
    if (line.size() < 4 || !line.starts_with("- \"") || !line.ends_with('"')) {
      throw SourceError(concat(indexPath, " of ", folder.location, " has a malformed line: ", line.substr(0, 200)));
    }
    const std::string jar = withoutEmptySteps(line.substr(3, line.size() - 4));
    if (liesAmong(files, jar) && listed.insert(jar).second) ordered.push_back(jar);
  }
  std::erase_if(jars, [&](const std::string& jar) { return listed.contains(jar); });
  jars.insert(jars.end(), ordered.begin(), ordered.end());
}

bool allowsLayout(LocationRules rules) {
  return rules != LocationRules::MainJar && rules != LocationRules::Manifest && rules != LocationRules::Part;
}

AppLayout servletLayoutOf(const std::vector<std::string>& files) {
  AppLayout layout{false, "WEB-INF/classes/", {}, "WEB-INF/"};
  addJarsOf("WEB-INF/lib/", files, layout.libraries);
  std::sort(layout.libraries.begin(), layout.libraries.end());  // the servlet specification leaves the order open
  return layout;
}

/// Boot's launcher takes every file below its library folders, whatever its name. Only the launcher of a WAR knows
/// lib-provided. Neither reads Spring-Boot-Classes or Spring-Boot-Lib from the manifest.
AppLayout bootLayoutOf(const std::string& folder, const OpenLocation& application,
                       const std::vector<std::string>& files, const Manifest* manifest) {
  AppLayout layout{true, folder + "classes/", {}, folder};
  const std::string libraries = folder + "lib/";
  for (const std::string& file : files) {
    const bool isLibrary =
        file.starts_with(libraries) || (folder == "WEB-INF/" && file.starts_with("WEB-INF/lib-provided/"));
    if (isLibrary && !file.ends_with('/') && !file.ends_with(".class")) layout.libraries.push_back(file);
  }
  if (isUnpacked(application)) {
    std::sort(layout.libraries.begin(), layout.libraries.end(), comesFirstInWalk);
    const auto named = manifest != nullptr ? manifest->main().get("Spring-Boot-Classpath-Index") : std::nullopt;
    orderByIndex(application, files, named ? std::string(*named) : folder + "classpath.idx", layout.libraries);
  }
  return layout;
}

}  // namespace

std::optional<AppLayout> AppLayout::ofFolder(const OpenLocation& folder, LocationRules rules) {
  if (!allowsLayout(rules) || !folder.contains || folder.depth != 0 || !folder.url.ends_with('/')) return std::nullopt;
  if (rules == LocationRules::Java && !hasExtension(folder, ".war")) return std::nullopt;
  if (!folder.contains("WEB-INF") && !folder.contains("BOOT-INF")) return std::nullopt;
  const std::optional<Bytes> content = folder.source->read(kManifestPath);
  std::optional<Manifest> manifest;
  // Only Boot's launcher reads the manifest of a folder, so that of a plain WAR may be malformed.
  if (content && (folder.contains("BOOT-INF") || content->text().find("Start-Class") != std::string_view::npos))
    manifest.emplace(*content, folder.location);
  return of(folder, folder.source->list().value_or(std::vector<std::string>{}), manifest ? &*manifest : nullptr, rules);
}

std::optional<AppLayout> AppLayout::of(const OpenLocation& archive, const std::vector<std::string>& files,
                                       const Manifest* manifest, LocationRules rules) {
  if (!allowsLayout(rules)) return std::nullopt;
  if (rules == LocationRules::WebApplication) return servletLayoutOf(files);
  if (hasExtension(archive, ".jmod") && hasFolder(files, "classes/")) return AppLayout{false, "classes/", {}, {}};

  if (hasFolder(files, "BOOT-INF/classes/") || hasFolder(files, "BOOT-INF/lib/")) {
    return bootLayoutOf("BOOT-INF/", archive, files, manifest);
  }
  if (!hasFolder(files, "WEB-INF/")) return std::nullopt;
  const bool isNamedWar = hasExtension(archive, ".war");
  // `java` finds nothing below WEB-INF, so on its path it takes a WAR's name to make one.
  if (!isNamedWar && rules == LocationRules::Java) return std::nullopt;
  if (!isNamedWar && !hasFolder(files, "WEB-INF/classes/") && !hasFolder(files, "WEB-INF/lib/")) return std::nullopt;
  if (manifest != nullptr && manifest->main().get("Start-Class"))
    return bootLayoutOf("WEB-INF/", archive, files, manifest);

  AppLayout layout = servletLayoutOf(files);
  // Under any other name it may be meant as a plain jar, in which all that `java` finds must still win.
  layout.searchesRoot = !isNamedWar || (manifest != nullptr && !manifest->mainClass().empty());
  return layout;
}

}  // namespace classload::vm
