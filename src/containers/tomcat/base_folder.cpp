#include "containers/tomcat/base_folder.hpp"

#include <algorithm>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <cstdlib>

#include "base/ascii.hpp"
#include "base/function_ref.hpp"
#include "base/input_limits.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "containers/tomcat/config_file.hpp"
#include "containers/tomcat/properties.hpp"

namespace classload::vm {
namespace {

namespace fs = boost::filesystem;

/// What Tomcat falls back on without a conf/catalina.properties.
constexpr const char* kDefaultCommonLoader =
    R"("${catalina.base}/lib","${catalina.base}/lib/*.jar","${catalina.home}/lib","${catalina.home}/lib/*.jar")";

std::optional<Bytes> contentOfFile(const std::string& path) {
  return readConfigFile(path, [](const std::string& file, std::uint64_t size) {
    if (size <= kMaxEntryBytes) return;
    throw SourceError(
        concat(file, " has ", size, " bytes, over the limit of ", kMaxEntryBytes >> 20U, " MiB for a file"));
  });
}

std::string folderNamed(const std::string& name, std::string_view role) {
  if (!isFolder(name)) throw Error(concat("the Tomcat ", role, ' ', name, " is no folder"));
  return fs::absolute(name).remove_trailing_separator().string();
}

/// Replaces each "${name}" for which `valueOf` has a value.
std::string expand(std::string_view text, FunctionRef<std::optional<std::string>(const std::string&)> valueOf) {
  std::string expanded;
  while (true) {
    const std::size_t start = text.find("${");
    const std::size_t end = text.find('}', start);
    if (end == std::string_view::npos) return expanded.append(text);
    const std::string name(text.substr(start + 2, end - start - 2));
    expanded.append(text.substr(0, start)).append(valueOf(name).value_or(concat("${", name, '}')));
    text.remove_prefix(end + 1);
  }
}

std::optional<std::string> propertyIn(const std::map<std::string, std::string>& properties, const std::string& name) {
  const auto found = properties.find(name);
  return found != properties.end() ? std::optional(found->second) : std::nullopt;
}

/// Splits at commas, except at those within double quotes.
std::vector<std::string> splitPaths(const std::string& list) {
  std::vector<std::string> paths(1);
  bool quoted = false;
  for (const char letter : list) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == ',' && !quoted) {
      paths.emplace_back();
    } else {
      paths.back() += letter;
    }
  }
  if (quoted) throw Error("conf/catalina.properties has a path with an unmatched quote: " + list);
  for (std::string& path : paths) path = std::string(trimmed(path));
  std::erase(paths, "");
  return paths;
}

void addOnce(TomcatPath& path, Location location) {
  const auto isSame = [&](const Location& other) { return other.text() == location.text(); };
  if (std::none_of(path.locations.begin(), path.locations.end(), isSame)) path.locations.push_back(std::move(location));
}

/// Tomcat decides from the text alone what an entry is: a URL, "*.jar", a jar, or else a folder. It never reads one
/// as a WAR.
void addRepository(TomcatPath& path, const std::string& text) {
  constexpr std::string_view kGlob = "*.jar";
  if (!schemeOf(text).empty()) {
    addOnce(path, text);
  } else if (text.ends_with(kGlob)) {
    std::string folder = text.substr(0, text.size() - kGlob.size());
    if (!folder.ends_with('/')) folder += folder.empty() ? "./" : "/";
    path.unorderedFolders.push_back(folder);
    for (const std::string& name : namesIn(folder)) {
      if (endsIgnoringCase(name, ".jar") && !isFolder(folder + name)) addOnce(path, Location::plainJar(folder + name));
    }
  } else if (text.ends_with(".jar")) {
    addOnce(path, Location::plainJar(text));
  } else {
    // The '/' keeps an archive of another name, or "lib/*", from being opened.
    const bool wouldOpen = !isFolder(text) && (pathExists(text) || text.ends_with('*'));
    addOnce(path, Location::applicationPart(wouldOpen ? text + '/' : text));
  }
}

}  // namespace

TomcatBase::TomcatBase(const std::string& base, const TomcatOptions& options, const std::string& javaHome,
                       std::vector<std::string>& warnings)
    : base_(folderNamed(base, "base")), systemProperties_(options.properties), warnings_(warnings) {
  const std::string home =
      options.home.empty() ? propertyIn(options.properties, "catalina.home").value_or("") : options.home;
  home_ = home.empty() ? base_ : folderNamed(home, "home");

  systemProperties_.insert({{"file.separator", "/"},
                            {"path.separator", ":"},
                            {"java.io.tmpdir", base_ + "/temp"},
                            {"user.dir", fs::absolute("").string()}});
  if (!javaHome.empty()) systemProperties_.emplace("java.home", javaHome);
  if (const char* user = std::getenv("HOME"))
    systemProperties_.emplace("user.home", user);  // NOLINT(concurrency-mt-unsafe)
  readProperties();
  // Tomcat sets the file's properties after it has started, so they win over -D.
  for (const auto& [name, value] : catalinaProperties_) systemProperties_[name] = value;
  systemProperties_["catalina.base"] = base_;
  systemProperties_["catalina.home"] = home_;

  if (home.empty()) warnOfMissingHome();
  const std::string script = (pathExists(base_ + "/bin/setenv.sh") ? base_ : home_) + "/bin/setenv.sh";
  if (contentOfFile(script).value_or(Bytes()).text().find("CLASSPATH") != std::string_view::npos) {
    warn(script + " is not run, so the loaders lack what it adds to CLASSPATH");
  }
}

void TomcatBase::readProperties() {
  const std::optional<std::string> named = propertyIn(systemProperties_, "catalina.config");
  const bool isUrl = named && named->find('/') != std::string::npos;
  const std::string path =
      isUrl ? pathOfFileUrl(*named).value_or("") : resolve("conf/" + named.value_or("catalina.properties"));
  const std::optional<Bytes> content = contentOfFile(path);
  if (!content && named) throw Error("catalina.config must name a file of conf/, or be the file: URL of a file");
  if (!content) {
    catalinaProperties_ = {{"common.loader", kDefaultCommonLoader}};
    return;
  }
  if (content->text().find('\0') != std::string_view::npos) {
    throw Error(path + " seems to be in UTF-16, but Tomcat reads it as ISO-8859-1");
  }
  catalinaProperties_ = parseCatalinaProperties(content->text());
  for (const auto& [name, value] : catalinaProperties_) {
    if (name.starts_with("ï»¿") && !name.starts_with("ï»¿#") && name != "ï»¿") {
      throw Error(path + " starts with a byte order mark, which Tomcat takes for part of the first property's name");
    }
  }
}

void TomcatBase::warnOfMissingHome() const {
  if (pathExists(base_ + "/lib/catalina.jar") || pathExists(base_ + "/bin/bootstrap.jar")) return;
  const auto needsHome = [](const auto& property) {
    return property.first.ends_with(".loader") && property.second.find("${catalina.home}") != std::string::npos;
  };
  if (std::any_of(catalinaProperties_.begin(), catalinaProperties_.end(), needsHome)) {
    warn(concat("CATALINA_HOME is not set, and ", base_,
                " is no Tomcat installation, so Tomcat's own jars are missing"));
  }
}

std::string TomcatBase::resolve(const std::string& path) const { return fs::absolute(path, base_).string(); }

void TomcatBase::warn(const std::string& warning) const {
  if (std::find(warnings_.begin(), warnings_.end(), warning) == warnings_.end()) warnings_.push_back(warning);
}

// catalina.sh puts these on the class path of the JVM, which every loader of Tomcat's asks before "common".
void TomcatBase::addStartUpJars(TomcatPath& path) const {
  const std::string juli = "/bin/tomcat-juli.jar";
  for (const std::string& jar : {home_ + "/bin/bootstrap.jar", home_ + "/bin/commons-daemon.jar",
                                 (pathExists(base_ + juli) ? base_ : home_) + juli}) {
    if (pathExists(jar)) addOnce(path, Location::applicationPart(jar));
  }
}

std::optional<TomcatPath> TomcatBase::pathOf(const std::string& loader) const {
  TomcatPath path;
  if (loader == "common") addStartUpJars(path);
  const std::string list = propertyIn(catalinaProperties_, loader + ".loader").value_or("");
  if (list.empty() && path.locations.empty()) return std::nullopt;
  const auto valueOf = [&](const std::string& name) {
    std::optional<std::string> value = propertyIn(systemProperties_, name);
    if (!value) warn(concat(loader, ".loader needs the system property ", name, ", which is not set"));
    return value;
  };
  for (const std::string& repository : splitPaths(expand(list, valueOf))) addRepository(path, repository);
  return path;
}

// Unlike in catalina.properties, "${name:-default}" works here, and a value may name further properties.
std::string TomcatBase::expandInXml(std::string_view text, int depth) const {
  constexpr int kMostDepth = 20;
  constexpr std::size_t kMostBytes = 1 << 20;
  std::size_t bytes = 0;
  return expand(text, [&](const std::string& reference) -> std::optional<std::string> {
    const std::size_t mark = reference.find(":-");
    const std::string name = reference.substr(0, mark);
    std::optional<std::string> value = propertyIn(systemProperties_, name);
    if (!value) return mark != std::string::npos ? std::optional(reference.substr(mark + 2)) : std::nullopt;
    if (*value == concat("${", name, '}')) return value;
    if (depth < kMostDepth) value = expandInXml(*value, depth + 1);
    bytes += value->size();
    if (depth == kMostDepth || bytes > kMostBytes) throw Error(concat("the property ", name, " expands without end"));
    return value;
  });
}

void TomcatBase::expandAttributes(XmlElement& element) const {
  for (auto& [name, value] : element.attributes) value = expandInXml(value);
  for (XmlElement& child : element.children) expandAttributes(child);
}

XmlElement TomcatBase::parse(std::string_view content, const std::string& location, std::string_view rootName,
                             bool mayInclude) const {
  XmlElement root = parseXml(content, location, mayInclude);
  if (root.name != rootName) throw Error(concat(location, " has <", root.name, "> where <", rootName, "> must be"));
  expandAttributes(root);
  return root;
}

std::optional<XmlElement> TomcatBase::read(const std::string& path, std::string_view rootName) const {
  const std::string file = resolve(path);
  const std::optional<Bytes> content = readConfigFile(file, &checkXmlSize);
  return content ? std::optional(parse(content->text(), file, rootName, true)) : std::nullopt;
}

std::vector<std::string> namesIn(const std::string& folder) {
  boost::system::error_code error;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    names.push_back(entry.path().filename().string());
  }
  if (error && isFolder(folder)) throw SourceError(concat("cannot list ", folder, ": ", error.message()));
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace classload::vm
