#include "source/app_layout.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "source/ascii.hpp"

namespace classload::vm {
namespace {

bool hasExtension(const Place& archive, std::string_view extension) {
  std::string_view url = archive.url;
  url = url.substr(0, url.find_first_of("?#"));
  if (url.ends_with("!/")) url.remove_suffix(2);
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

}  // namespace

std::optional<AppLayout> AppLayout::of(const Place& archive, const std::vector<std::string>& files,
                                       const Manifest* manifest) {
  if (hasExtension(archive, ".jmod") && hasFolder(files, "classes/")) return AppLayout{false, "classes/", {}, {}};

  // `java` finds nothing below WEB-INF in a jar, so it takes a WAR's name to make one.
  const bool isBoot = hasFolder(files, "BOOT-INF/classes/") || hasFolder(files, "BOOT-INF/lib/");
  if (!isBoot && !(hasExtension(archive, ".war") && hasFolder(files, "WEB-INF/"))) return std::nullopt;

  AppLayout layout;
  layout.folder = isBoot ? "BOOT-INF/" : "WEB-INF/";
  layout.classesFolder = layout.folder + "classes/";
  layout.searchesRoot = isBoot || (manifest != nullptr && !manifest->mainClass().empty());
  addJarsOf(layout.folder + "lib/", files, layout.libraries);
  if (isBoot || (manifest != nullptr && manifest->main().get("Start-Class"))) {
    addJarsOf(layout.folder + "lib-provided/", files, layout.libraries);
    const std::optional<Bytes> index = archive.source->read(layout.folder + "classpath.idx");
    if (index) orderByIndex(index->text(), layout.libraries);
  } else {
    // The servlet specification leaves the order open.
    std::sort(layout.libraries.begin(), layout.libraries.end());
  }
  return layout;
}

}  // namespace classload::vm
