#include "api/tomcat_base.hpp"

#include <classload/errors.hpp>
#include <classload/sources.hpp>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "api/tomcat_properties.hpp"
#include "base/text.hpp"
#include "source/file.hpp"

namespace classload::vm {
namespace {

namespace fs = boost::filesystem;

/// What Tomcat falls back on without a conf/catalina.properties.
constexpr const char* kDefaultCommonLoader =
    "${catalina.base}/lib,${catalina.base}/lib/*.jar,${catalina.home}/lib,${catalina.home}/lib/*.jar";

std::vector<fs::path> entriesOf(const fs::path& folder) {
  boost::system::error_code ignored;
  std::vector<fs::path> entries(fs::directory_iterator(folder, ignored), {});
  std::sort(entries.begin(), entries.end());
  return entries;
}

/// Commas part the paths, but for those within double quotes.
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
  for (std::string& path : paths) boost::trim(path);
  std::erase(paths, "");
  return paths;
}

struct Context {
  std::optional<bool> delegate;
  std::string docBase;
};

Context readContext(const ByteSource& source, const std::string& path) {
  const std::optional<Bytes> content = source.read(path);
  if (!content) return {};
  boost::property_tree::ptree tree;
  try {
    std::istringstream text{std::string(content->text())};
    boost::property_tree::read_xml(text, tree);
  } catch (const boost::property_tree::xml_parser_error& error) {
    throw Error(concat(path, " of ", source.location(), " is malformed at line ", error.line(), ": ", error.message()));
  }
  Context context{.docBase = tree.get("Context.<xmlattr>.docBase", "")};
  for (const char* attribute : {"Context.<xmlattr>.delegate", "Context.Loader.<xmlattr>.delegate"}) {
    if (const auto value = tree.get_optional<std::string>(attribute)) context.delegate = boost::iequals(*value, "true");
  }
  return context;
}

Context readOwnContext(const std::string& application) {
  const std::string path = "META-INF/context.xml";
  try {
    return isFolder(application) ? readContext(DirectorySource(application), path)
                                 : readContext(JarSource(application), path);
  } catch (const SourceError&) {
    return {};  // a broken application does not stop the others, and its loader says what is wrong
  }
}

}  // namespace

TomcatBase::TomcatBase(const std::string& base, const std::string& home) : base_(fs::absolute(base).string()) {
  if (!isFolder(base)) throw Error(concat("the Tomcat base ", base, " is no folder"));
  const std::optional<Bytes> file = DirectorySource(base).read("conf/catalina.properties");
  properties_ =
      file ? parseCatalinaProperties(file->text()) : decltype(properties_){{"common.loader", kDefaultCommonLoader}};
  properties_["catalina.base"] = base_;
  properties_["catalina.home"] = fs::absolute(home.empty() ? base : home).string();
}

std::string TomcatBase::expand(std::string text) const {
  for (std::size_t start = text.find("${"); start != std::string::npos; start = text.find("${", start)) {
    const std::size_t end = text.find('}', start);
    if (end == std::string::npos) break;
    const auto property = properties_.find(text.substr(start + 2, end - start - 2));
    if (property != properties_.end()) text.replace(start, end + 1 - start, property->second);
    start += property != properties_.end() ? property->second.size() : 2;
  }
  return text;
}

std::optional<std::vector<std::string>> TomcatBase::locationsOf(const std::string& loader) const {
  const auto property = properties_.find(loader + ".loader");
  if (property == properties_.end() || property->second.empty()) return std::nullopt;
  std::vector<std::string> locations;
  for (const std::string& written : splitPaths(property->second)) {
    constexpr std::string_view kGlob = "*.jar";
    const std::string path = expand(written);
    for (std::string& each :
         path.ends_with(kGlob) ? jarsIn(path.substr(0, path.size() - kGlob.size())) : std::vector{path}) {
      if (std::find(locations.begin(), locations.end(), each) == locations.end()) locations.push_back(std::move(each));
    }
  }
  return locations;
}

std::map<std::string, TomcatBase::Application> TomcatBase::applications() const {
  const fs::path webapps = fs::path(base_) / "webapps";
  std::map<std::string, Application> found;
  // A folder sorts before the WAR that it was unpacked from, and is what Tomcat serves.
  for (const fs::path& entry : entriesOf(webapps)) {
    if (isFolder(entry.string())) {
      found.try_emplace(entry.filename().string(), Application{entry.string()});
    } else if (boost::iequals(entry.extension().string(), ".war")) {
      found.try_emplace(entry.stem().string(), Application{entry.string()});
    }
  }
  const DirectorySource base(base_);
  const std::string host = "conf/Catalina/localhost/";
  std::map<std::string, Context> descriptors;
  for (const fs::path& entry : entriesOf(fs::path(base_) / host)) {
    if (entry.extension() != ".xml") continue;
    const std::string name = entry.stem().string();
    const Context& context = descriptors[name] = readContext(base, host + entry.filename().string());
    if (!context.docBase.empty()) found[name].path = fs::absolute(expand(context.docBase), webapps).string();
  }
  const bool byDefault = readContext(base, host + "context.xml.default")
                             .delegate.value_or(readContext(base, "conf/context.xml").delegate.value_or(false));
  for (auto& [name, application] : found) {
    const auto descriptor = descriptors.find(name);
    const Context context = descriptor != descriptors.end() ? descriptor->second : readOwnContext(application.path);
    application.delegate = context.delegate.value_or(byDefault);
  }
  return found;
}

std::vector<std::string> jarsIn(const std::string& folder) {
  std::vector<std::string> jars;
  for (const fs::path& entry : entriesOf(folder)) {
    if (boost::iequals(entry.extension().string(), ".jar") && !isFolder(entry.string())) jars.push_back(entry.string());
  }
  return jars;
}

}  // namespace classload::vm
