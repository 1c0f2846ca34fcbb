#include "containers/tomcat/webapp_path.hpp"

#include <classload/sources.hpp>

#include <set>

#include "base/ascii.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kClassesFolder = "WEB-INF/classes/";
constexpr std::string_view kLibFolder = "WEB-INF/lib/";

/// Shows one file or folder of a source under another name. A folder's name is empty or ends in '/'.
class MountedSource final : public ByteSource {
 public:
  MountedSource(std::shared_ptr<const ByteSource> source, std::string inner, std::string outer, std::string location)
      : source_(std::move(source)),
        inner_(std::move(inner)),
        outer_(std::move(outer)),
        location_(std::move(location)) {}

  std::optional<Bytes> read(std::string_view path) const override {
    return holds(outer_, path) ? source_->read(concat(inner_, path.substr(outer_.size()))) : std::nullopt;
  }
  std::string location() const override { return location_; }

  std::optional<std::vector<std::string>> list() const override {
    if (!outer_.ends_with('/')) return std::vector{outer_};
    std::vector<std::string> files;
    for (const std::string& file : source_->list().value_or(std::vector<std::string>())) {
      if (file.starts_with(inner_)) files.push_back(outer_ + file.substr(inner_.size()));
    }
    return files;
  }

 private:
  static bool holds(const std::string& name, std::string_view path) {
    return name.ends_with('/') ? path.starts_with(name) : path == name;
  }

  std::shared_ptr<const ByteSource> source_;
  std::string inner_;
  std::string outer_;
  std::string location_;
};

/// "a/b/" for "/a/b", and nothing for "/".
std::string asFolder(std::string_view path) {
  path = trimmed(path, "/");
  return path.empty() ? "" : concat(path, '/');
}

/// A folder, an archive or one file, that appears somewhere in an application.
struct ResourceSet {
  enum class Kind : std::uint8_t { Folder, Archive, File };

  Kind kind;
  std::string base;
  std::string internalPath{};  ///< the folder within `base`, as asFolder() spells it
  std::string mount{};         ///< the same for the place in the application, even that of a file

  /// Where a folder of the application is within `base`; nullopt unless this set is mounted at or above it.
  std::optional<std::string> pathOf(std::string_view folder) const {
    if (kind == Kind::File || !folder.starts_with(mount)) return std::nullopt;
    return concat(internalPath, folder.substr(mount.size()));
  }

  std::string locationOf(const std::string& path) const {
    return path.empty() && kind == Kind::Archive ? base : concat(base, kind == Kind::Archive ? "!/" : "/", path);
  }

  /// The names directly in a folder of `base`, sorted.
  std::vector<std::string> namesAt(const std::string& folder) const {
    if (kind == Kind::Folder) return namesIn(locationOf(folder));
    std::set<std::string> names;
    for (const std::string& file : JarSource(base).list().value_or(std::vector<std::string>())) {
      if (file.starts_with(folder))
        names.insert(file.substr(folder.size(), file.find('/', folder.size()) - folder.size()));
    }
    return {names.begin(), names.end()};
  }
};

ResourceSet resourceSetOf(const XmlElement& element, const TomcatBase& base) {
  using Kind = ResourceSet::Kind;
  const auto refusal = [&](const std::string& reason) { return Error(concat("its <", element.name, "> ", reason)); };
  const std::map<std::string, Kind> kinds{{"org.apache.catalina.webresources.DirResourceSet", Kind::Folder},
                                          {"org.apache.catalina.webresources.JarResourceSet", Kind::Archive},
                                          {"org.apache.catalina.webresources.FileResourceSet", Kind::File}};
  const std::string className = element.attribute("className").value_or("");
  const auto kind = kinds.find(className);
  if (kind == kinds.end()) {
    throw refusal(concat("has className=\"", className,
                         "\", which is not Tomcat's DirResourceSet, JarResourceSet or FileResourceSet"));
  }
  const std::optional<std::string> path = element.attribute("base");
  if (!path) throw refusal("has no base");
  ResourceSet set{kind->second, base.resolve(*path), asFolder(element.attribute("internalPath").value_or("")),
                  asFolder(element.attribute("webAppMount").value_or(""))};
  if (set.kind == Kind::File && !set.internalPath.empty()) set.base += '/' + std::exchange(set.internalPath, "");
  set.base.erase(set.base.find_last_not_of('/') + 1);
  if (set.kind == Kind::Folder ? !isFolder(set.locationOf(set.internalPath))
                               : !pathExists(set.base) || isFolder(set.base)) {
    throw refusal(concat("names ", set.base, ", which is no ", set.kind == Kind::Folder ? "folder" : "file"));
  }
  return set;
}

/// For a set that is mounted somewhere below WEB-INF/classes.
std::shared_ptr<const ByteSource> mountedSourceOf(const ResourceSet& set) {
  std::string outer = set.mount.substr(kClassesFolder.size());
  std::string inner = set.internalPath;
  std::shared_ptr<const ByteSource> source;
  if (set.kind == ResourceSet::Kind::Archive) {
    source = std::make_shared<JarSource>(set.base);
  } else if (set.kind == ResourceSet::Kind::Folder) {
    source = std::make_shared<DirectorySource>(set.base);
  } else {
    const std::size_t nameStart = set.base.rfind('/') + 1;
    source = std::make_shared<DirectorySource>(set.base.substr(0, nameStart));
    inner = set.base.substr(nameStart);
    outer.pop_back();
  }
  return std::make_shared<MountedSource>(std::move(source), std::move(inner), std::move(outer), set.base);
}

void addClasses(TomcatPath& path, const ResourceSet& set) {
  if (const std::optional<std::string> folder = set.pathOf(kClassesFolder)) {
    std::string location = set.locationOf(*folder);
    if (set.kind == ResourceSet::Kind::Folder ? !isFolder(location) : set.namesAt(*folder).empty()) return;
    if (set.kind == ResourceSet::Kind::Folder) location.pop_back();
    path.locations.push_back(Location::applicationPart(location));
  } else if (set.mount.starts_with(kClassesFolder) && set.mount != kClassesFolder) {
    path.locations.emplace_back(mountedSourceOf(set));
  }
}

/// Of jars with one name, Tomcat sees only that of the first set.
void addLibraries(TomcatPath& path, const std::vector<ResourceSet>& sets) {
  std::set<std::string> taken;
  const auto add = [&](const std::string& name, const std::string& location) {
    // Here Tomcat minds the case of the ending, though not in catalina.properties.
    if (name.ends_with(".jar") && name.find('/') == std::string::npos && taken.insert(name).second &&
        !isFolder(location)) {
      path.locations.push_back(Location::applicationPart(location));
    }
  };
  for (const ResourceSet& set : sets) {
    if (const std::optional<std::string> folder = set.pathOf(kLibFolder)) {
      path.unorderedFolders.push_back(set.locationOf(*folder));
      for (const std::string& name : set.namesAt(*folder)) add(name, set.locationOf(*folder + name));
    } else if (set.kind == ResourceSet::Kind::File && set.mount.starts_with(kLibFolder)) {
      // Tomcat lists a mounted file only under the name that it has on disk.
      const std::string name = set.base.substr(set.base.rfind('/') + 1);
      if (set.mount == concat(kLibFolder, name, '/')) add(name, set.base);
    }
  }
}

/// The order is that of Tomcat's StandardRoot: the jars of all sets come after the classes of `front`.
TomcatPath pathOfSets(std::vector<ResourceSet> front, const std::vector<ResourceSet>& back) {
  TomcatPath path;
  for (const ResourceSet& set : front) addClasses(path, set);
  front.insert(front.end(), back.begin(), back.end());
  addLibraries(path, front);
  for (const ResourceSet& set : back) addClasses(path, set);
  return path;
}

}  // namespace

TomcatPath webappPath(const std::string& docBase) {
  if (isFolder(docBase)) return pathOfSets({{ResourceSet::Kind::Folder, docBase}}, {});
  return {{Location::war(docBase)}, {concat(docBase, "!/", kLibFolder)}};
}

TomcatPath webappPath(const std::string& docBase, const XmlElement& resources, const TomcatBase& base) {
  std::vector<ResourceSet> front;
  std::vector<ResourceSet> back;
  for (const auto& [name, sets] :
       {std::pair{"PreResources", &front}, {"JarResources", &back}, {"PostResources", &back}}) {
    for (const XmlElement* element : resources.childrenNamed(name)) sets->push_back(resourceSetOf(*element, base));
  }
  if (front.empty() && back.empty()) return webappPath(docBase);
  front.push_back({isFolder(docBase) ? ResourceSet::Kind::Folder : ResourceSet::Kind::Archive, docBase});
  return pathOfSets(std::move(front), back);
}

}  // namespace classload::vm
