#include "containers/tomcat/deployment.hpp"

#include <classload/sources.hpp>

#include <boost/filesystem/operations.hpp>
#include <regex>

#include "base/ascii.hpp"
#include "base/function_ref.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "containers/tomcat/webapp_path.hpp"

namespace classload::vm {
namespace {

using Deployments = std::map<std::string, Deployment>;

bool isSwitchedOn(const XmlElement& element, const std::string& name, bool byDefault) {
  const std::optional<std::string> value = element.attribute(name);
  return value ? equalsIgnoringCase(*value, "true") : byDefault;
}

std::string withoutEnding(const std::string& name) { return name.substr(0, name.rfind('.')); }

/// The name that the folder of a <Context> in server.xml would have: "ROOT", "shop", "shop#admin".
std::string nameOfContext(const XmlElement& context) {
  std::string name(trimmed(context.attribute("path").value_or(""), "/"));
  replaceAll(name, '/', '#');
  const std::string version = context.attribute("webappVersion").value_or("");
  return concat(name.empty() ? "ROOT" : name, version.empty() ? "" : "##", version);
}

/// Reads the XML file at `path` in a folder or a WAR. `location` is its name in messages.
std::optional<Bytes> readXmlOf(const std::string& docBase, const std::string& path, const std::string& location) {
  if (isFolder(docBase)) {
    boost::system::error_code missing;
    const std::uintmax_t size = boost::filesystem::file_size(location, missing);
    if (!missing) checkXmlSize(location, size);
    return DirectorySource(docBase).read(path);
  }
  const JarSource war(docBase);
  checkXmlSize(location, war.sizeOf(path).value_or(0));
  return war.read(path);
}

/// Finds the applications of one <Host>, in the order in which Tomcat does. The first to take a name keeps it.
class HostScan {
 public:
  /// `prefix` goes before the name of each application.
  HostScan(const TomcatBase& base, const XmlElement& host, const std::string& engineName, std::string prefix,
           Deployments& found)
      : base_(base), host_(host), prefix_(std::move(prefix)), found_(found) {
    appBase_ = base.resolve(host.attribute("appBase").value_or("webapps"));
    std::string hostName = host.attribute("name").value_or("localhost");
    std::transform(hostName.begin(), hostName.end(), hostName.begin(), lowerAscii);
    xmlBase_ = base.resolve(host.attribute("xmlBase").value_or(concat("conf/", engineName, '/', hostName)));
    for (const std::string& file : {std::string("conf/context.xml"), xmlBase_ + "/context.xml.default"}) {
      if (std::optional<XmlElement> context = base.read(file, "Context")) defaults_.push_back(std::move(*context));
    }
  }

  void run() {
    for (const XmlElement* context : host_.childrenNamed("Context")) {
      const std::string name = nameOfContext(*context);
      deploy(name, [&] { return configure(locate(context->attribute("docBase").value_or(name)), *context, true); });
    }
    if (!isSwitchedOn(host_, "deployOnStartup", true) && !isSwitchedOn(host_, "autoDeploy", true)) return;
    for (const std::string& file : namesIn(xmlBase_)) {
      if (!endsIgnoringCase(file, ".xml") || isFolder(xmlBase_ + '/' + file)) continue;
      deploy(withoutEnding(file), [&] { return fromDescriptor(file); });
    }
    for (const std::string& entry : namesInAppBase()) {
      const std::string path = appBase_ + '/' + entry;
      if (isFolder(path)) {
        deploy(entry, [&] { return fromAppBase(locate(entry)); });
      } else if (endsIgnoringCase(entry, ".war")) {
        deploy(withoutEnding(entry), [&] { return fromAppBase(path); });
      }
    }
  }

 private:
  void deploy(const std::string& name, FunctionRef<Deployment()> make) {
    const auto [entry, isNew] = found_.try_emplace(prefix_ + name);
    try {
      if (isNew) entry->second = make();
    } catch (const Error& error) {
      entry->second.failure = error.what();
    }
  }

  std::vector<std::string> namesInAppBase() const {
    std::vector<std::string> names = namesIn(appBase_);
    std::erase_if(names, [](const std::string& name) {
      return equalsIgnoringCase(name, "META-INF") || equalsIgnoringCase(name, "WEB-INF");
    });
    if (const std::optional<std::string> pattern = host_.attribute("deployIgnore")) {
      try {
        const std::regex ignored(*pattern);
        std::erase_if(names, [&](const std::string& name) { return std::regex_match(name, ignored); });
      } catch (const std::regex_error&) {
        throw Error(concat("conf/server.xml has deployIgnore=\"", *pattern, "\", which is no ECMAScript pattern"));
      }
    }
    return names;
  }

  /// Whether Tomcat would serve `war` in place of `folder`. It marks a folder that it has unpacked with the WAR's time.
  bool replaces(const std::string& war, const std::string& folder) const {
    if (!pathExists(war) || isFolder(war)) return false;
    if (!isFolder(folder) || !isSwitchedOn(host_, "unpackWARs", true)) return true;
    const std::string mark = folder + "/META-INF/war-tracker";
    boost::system::error_code unreadable;
    return pathExists(mark) &&
           boost::filesystem::last_write_time(mark, unreadable) != boost::filesystem::last_write_time(war, unreadable);
  }

  /// The folder or WAR that a docBase stands for.
  std::string locate(const std::string& docBase) const {
    std::string path = boost::filesystem::absolute(docBase, appBase_).remove_trailing_separator().string();
    if (replaces(path + ".war", path)) return path + ".war";
    if (!pathExists(path)) throw Error(concat("its docBase ", path, " does not exist"));
    return path;
  }

  Deployment fromDescriptor(const std::string& file) const {
    const XmlElement context = base_.read(xmlBase_ + '/' + file, "Context").value_or(XmlElement{});
    std::string docBase = context.attribute("docBase").value_or("");
    // Tomcat ignores a descriptor's docBase that lies within appBase.
    const auto plain = [&](const std::string& path) {
      const boost::filesystem::path whole = boost::filesystem::absolute(path, appBase_);
      return canonicalPath(whole.string()).value_or(whole.lexically_normal().string()) + '/';
    };
    if (docBase.empty() || plain(docBase).starts_with(plain(appBase_))) docBase = withoutEnding(file);
    return configure(locate(docBase), context);
  }

  Deployment fromAppBase(const std::string& docBase) const {
    const std::string path = "META-INF/context.xml";
    const std::string location = concat(docBase, isFolder(docBase) ? "/" : "!/", path);
    std::optional<Bytes> content;
    try {
      content = readXmlOf(docBase, path, location);
    } catch (const UnusableLocation&) {  // NOLINT(bugprone-empty-catch): its loader says what is wrong
    }
    if (!content) return configure(docBase, {});
    if (!isSwitchedOn(host_, "deployXML", true))
      throw Error(concat("its host has deployXML=\"false\", which forbids ", location));
    return configure(docBase, base_.parse(content->text(), location, "Context"));
  }

  /// A later <Loader> or <Resources> replaces an earlier one as a whole. Tomcat reads the defaults after server.xml,
  /// but before an application's own file.
  Deployment configure(const std::string& docBase, const XmlElement& own, bool isInServerXml = false) const {
    std::vector<const XmlElement*> contexts;
    if (!isSwitchedOn(own, "override", false)) {
      for (const XmlElement& context : defaults_) contexts.push_back(&context);
    }
    contexts.insert(isInServerXml ? contexts.begin() : contexts.end(), &own);

    bool delegate = false;
    const XmlElement* loader = nullptr;
    const XmlElement* resources = nullptr;
    for (const XmlElement* context : contexts) {
      delegate = isSwitchedOn(*context, "delegate", delegate);
      for (const XmlElement* each : context->childrenNamed("Loader")) loader = each;
      for (const XmlElement* each : context->childrenNamed("Resources")) resources = each;
    }
    if (loader != nullptr) {
      delegate = isSwitchedOn(*loader, "delegate", false);
      warnOfOwnClass(*loader, "className");
      warnOfOwnClass(*loader, "loaderClass");
    }
    if (resources == nullptr) return {.path = webappPath(docBase), .delegate = delegate};
    warnOfOwnClass(*resources, "className");
    return {.path = webappPath(docBase, *resources, base_), .delegate = delegate};
  }

  void warnOfOwnClass(const XmlElement& element, const std::string& attribute) const {
    const std::optional<std::string> name = element.attribute(attribute);
    if (!name || name->starts_with("org.apache.catalina.")) return;
    base_.warn(
        concat('<', element.name, "> names the class ", *name, ", which is taken to search as Tomcat's own does"));
  }

  const TomcatBase& base_;
  const XmlElement& host_;
  std::string prefix_;
  Deployments& found_;
  std::string appBase_;
  std::string xmlBase_;
  std::vector<XmlElement> defaults_;
};

}  // namespace

Deployments findDeployments(const TomcatBase& base) {
  const XmlElement server = base.read("conf/server.xml", "Server").value_or(XmlElement{});
  Deployments found;
  bool hasHost = false;
  bool hasDefaultHost = false;
  for (const XmlElement* service : server.childrenNamed("Service")) {
    for (const XmlElement* engine : service->childrenNamed("Engine")) {
      const std::string engineName = engine->attribute("name").value_or("Catalina");
      const std::vector<const XmlElement*> hosts = engine->childrenNamed("Host");
      const std::string enginePrefix = hasHost ? engineName + '/' : "";
      for (const XmlElement* host : hosts) {
        const std::string name = host->attribute("name").value_or("localhost");
        const bool isDefault =
            enginePrefix.empty() && !hasDefaultHost &&
            (hosts.size() == 1 || equalsIgnoringCase(name, engine->attribute("defaultHost").value_or("")));
        HostScan(base, *host, engineName, isDefault ? "" : concat(enginePrefix, name, '/'), found).run();
        hasHost = true;
        hasDefaultHost |= isDefault;
      }
    }
  }
  if (const XmlElement usual{"Host"}; !hasHost) HostScan(base, usual, "Catalina", "", found).run();
  return found;
}

}  // namespace classload::vm
