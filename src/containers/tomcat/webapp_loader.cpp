#include "containers/tomcat/webapp_loader.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "containers/tomcat/properties.hpp"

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

/// Knows which packages the container keeps to itself. Thread-safe.
class ContainerPackages {
 public:
  explicit ContainerPackages(const std::shared_ptr<ClassLoader>& container)
      : container_(container ? container->weak_from_this() : std::weak_ptr<ClassLoader>()) {}

  bool contain(std::string_view path) {
    if (startsWithAny(path, kTomcatFolders)) return !path.starts_with("org/apache/tomcat/jdbc/");
    const bool isJavax = path.starts_with("javax/");
    if (!isJavax && !path.starts_with("jakarta/")) return false;
    const std::string_view rest = path.substr(path.find('/') + 1);
    return startsWithAny(rest, kApiFolders) && !rest.starts_with("servlet/jsp/jstl/") &&
           apiRoot() == (isJavax ? ApiRoot::Javax : ApiRoot::Jakarta);
  }

 private:
  /// Tomcat 10 moved the APIs of Java EE from "javax" to "jakarta". Each version protects only the root that it uses.
  enum class ApiRoot : std::uint8_t { Unknown, Javax, Jakarta };

  ApiRoot apiRoot() {
    if (apiRoot_ == ApiRoot::Unknown) {
      apiRoot_ = isBeforeTomcat10(*std::shared_ptr(container_)) ? ApiRoot::Javax : ApiRoot::Jakarta;
    }
    return apiRoot_;
  }

  /// A loader keeps its parent alive already. A shared_ptr would count as the host's, and delay the parent's unloading.
  std::weak_ptr<ClassLoader> container_;
  std::atomic<ApiRoot> apiRoot_{ApiRoot::Unknown};
};

}  // namespace

UrlClassLoader::Options webappOptions(const std::shared_ptr<ClassLoader>& parent, bool delegate) {
  UrlClassLoader::Options options{.jdkClassesFirst = true};
  if (delegate) return options;
  options.delegationFor = [packages = std::make_shared<ContainerPackages>(parent)](std::string_view path) {
    return packages->contain(path) ? Delegation::ParentFirst : Delegation::ChildFirst;
  };
  return options;
}

}  // namespace classload::vm
