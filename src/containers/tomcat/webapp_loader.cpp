#include "containers/tomcat/webapp_loader.hpp"

#include <algorithm>
#include <array>

#include "api/access.hpp"
#include "containers/tomcat/properties.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

/// The packages that a web application may not replace: Tomcat's own, and those below "javax" or "jakarta".
constexpr std::array<std::string_view, 8> kTomcatFolders{
    "javax/websocket/",   "org/apache/catalina/", "org/apache/coyote/", "org/apache/el/",
    "org/apache/jasper/", "org/apache/juli/",     "org/apache/naming/", "org/apache/tomcat/"};
constexpr std::array<std::string_view, 5> kApiFolders{"annotation/", "el/", "security/auth/message/", "servlet/",
                                                      "websocket/"};

bool startsWithAny(std::string_view path, std::span<const std::string_view> folders) {
  return std::any_of(folders.begin(), folders.end(), [&](std::string_view folder) { return path.starts_with(folder); });
}

/// The servlet API is the better sign, since people replace ServerInfo.properties to hide the version.
bool isBeforeTomcat10(ClassLoader& container) {
  const bool hasJavax = container.getResource("javax/servlet/Servlet.class").has_value();
  if (hasJavax != container.getResource("jakarta/servlet/Servlet.class").has_value()) return hasJavax;
  const Bytes info = container.getResource("org/apache/catalina/util/ServerInfo.properties").value_or(Bytes());
  const std::string version = parseCatalinaProperties(info.text())["server.number"];
  return version.starts_with("8.") || version.starts_with("9.");
}

}  // namespace

// Tomcat first looks whether the JDK has the class, so that no application can replace one.
std::optional<Class> WebappLoader::lookupClass(std::string_view name) {
  const auto platform = enterWith(*this, [](Thread& thread, Loader& /*self*/) {
    return handleOf(thread, thread.world().get<Loaders>().platform());
  });
  std::optional<Class> found = platform->tryLoadClass(name);
  return found ? found : UrlClassLoader::lookupClass(name);
}

Delegation WebappLoader::delegationFor(std::string_view path) const {
  return belongsToContainer(path) ? Delegation::ParentFirst : UrlClassLoader::delegationFor(path);
}

bool WebappLoader::belongsToContainer(std::string_view path) const {
  if (startsWithAny(path, kTomcatFolders)) return !path.starts_with("org/apache/tomcat/jdbc/");
  const bool isJavax = path.starts_with("javax/");
  if (!isJavax && !path.starts_with("jakarta/")) return false;
  const std::string_view rest = path.substr(path.find('/') + 1);
  return startsWithAny(rest, kApiFolders) && !rest.starts_with("servlet/jsp/jstl/") &&
         apiRoot() == (isJavax ? ApiRoot::Javax : ApiRoot::Jakarta);
}

WebappLoader::ApiRoot WebappLoader::apiRoot() const {
  if (apiRoot_ == ApiRoot::Unknown) apiRoot_ = isBeforeTomcat10(*getParent()) ? ApiRoot::Javax : ApiRoot::Jakarta;
  return apiRoot_;
}

}  // namespace classload::vm
