#include "source/app_layout.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "source/ascii.hpp"

namespace classload::vm {
namespace {

bool hasExtension(const Place& archive, std::string_view extension) {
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

/// Spring Boot's classpath.idx has a line `- "BOOT-INF/lib/a.jar"` for each jar. Those that it leaves out go last.
void orderByIndex(std::string_view index, std::vector<std::string>& jars) {
  auto unordered = jars.begin();
  for (const std::string_view line : splitAtAny(index, "\r\n")) {
    if (!line.starts_with("- ")) continue;
    const auto jar = std::find(unordered, jars.end(), trimmed(line.substr(2), "\" "));
    if (jar != jars.end()) std::rotate(unordered++, jar, jar + 1);
  }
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

AppLayout bootLayoutOf(const std::string& folder, const ByteSource& source, const std::vector<std::string>& files) {
  AppLayout layout{true, folder + "classes/", {}, folder};
  addJarsOf(folder + "lib/", files, layout.libraries);
  addJarsOf(folder + "lib-provided/", files, layout.libraries);
  if (const std::optional<Bytes> index = source.read(folder + "classpath.idx")) {
    orderByIndex(index->text(), layout.libraries);
  }
  return layout;
}

}  // namespace

std::optional<AppLayout> AppLayout::ofFolder(const Place& folder, LocationRules rules) {
  if (!allowsLayout(rules) || !folder.contains || folder.depth != 0 || !folder.url.ends_with('/')) return std::nullopt;
  if (rules == LocationRules::Java && !hasExtension(folder, ".war")) return std::nullopt;
  if (!folder.contains("WEB-INF") && !folder.contains("BOOT-INF")) return std::nullopt;
  return of(folder, folder.source->list().value_or(std::vector<std::string>{}), nullptr, rules);
}

std::optional<AppLayout> AppLayout::of(const Place& archive, const std::vector<std::string>& files,
                                       const Manifest* manifest, LocationRules rules) {
  if (!allowsLayout(rules)) return std::nullopt;
  if (rules == LocationRules::WebApplication) return servletLayoutOf(files);
  if (hasExtension(archive, ".jmod") && hasFolder(files, "classes/")) return AppLayout{false, "classes/", {}, {}};

  if (hasFolder(files, "BOOT-INF/classes/") || hasFolder(files, "BOOT-INF/lib/")) {
    return bootLayoutOf("BOOT-INF/", *archive.source, files);
  }
  if (!hasFolder(files, "WEB-INF/")) return std::nullopt;
  const bool isNamedWar = hasExtension(archive, ".war");
  // `java` finds nothing below WEB-INF, so on its path it takes a WAR's name to make one.
  if (!isNamedWar && rules == LocationRules::Java) return std::nullopt;
  if (!isNamedWar && !hasFolder(files, "WEB-INF/classes/") && !hasFolder(files, "WEB-INF/lib/")) return std::nullopt;
  if (manifest != nullptr && manifest->main().get("Start-Class"))
    return bootLayoutOf("WEB-INF/", *archive.source, files);

  AppLayout layout = servletLayoutOf(files);
  // Under any other name it may be meant as a plain jar, in which all that `java` finds must still win.
  layout.searchesRoot = !isNamedWar || (manifest != nullptr && !manifest->mainClass().empty());
  return layout;
}

}  // namespace classload::vm
