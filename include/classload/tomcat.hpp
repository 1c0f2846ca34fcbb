#pragma once

#include <classload/loaders.hpp>

#include <map>

namespace classload {

/// How to read a Tomcat base folder.
struct TomcatOptions {
  /// CATALINA_HOME. By default it is the base folder.
  std::string home{};
  /// Tomcat's `delegate` switch, for every application. By default each has what its context files say, or else false.
  std::optional<bool> delegate{};
  /// Added to every loader's class path.
  std::vector<SourceHook> hooks{};
  /// The system properties that Tomcat is started with, as with `-D`. They fill in `${name}` in its configuration.
  std::map<std::string, std::string> properties{};
};

/// The loaders that Apache Tomcat would make for a base folder. It is a value: any thread may read one.
struct CLASSLOAD_API TomcatTree {
  /// Reads the configuration and the applications of `base`, and puts the tree below `parent`. Throws Error if `base`
  /// or the home is no folder, a file that all applications depend on is malformed, or `parent` is null.
  static TomcatTree open(const std::shared_ptr<ClassLoader>& parent, const std::string& base,
                         const TomcatOptions& options = {});

  /// A loader for one web application, a WAR or a folder, that delegates as Tomcat's does: the JDK, then WEB-INF, then
  /// `parent`; but `parent` before WEB-INF for the container's own packages, and for all if `delegate` is set.
  /// Throws Error if `parent` is null.
  static std::shared_ptr<UrlClassLoader> webappLoader(std::string name, std::shared_ptr<ClassLoader> parent,
                                                      const std::string& path, bool delegate = false,
                                                      const std::vector<SourceHook>& hooks = {});

  std::shared_ptr<ClassLoader> common;  ///< the jars of bin/ and `common.loader`; the tree's parent if there are none
  std::shared_ptr<ClassLoader> server;  ///< `server.loader`, below `common`; `common` itself if that is empty
  std::shared_ptr<ClassLoader> shared;  ///< `shared.loader`, below `common`; `common` itself if that is empty
  /// One loader for each application, below `shared`, by the name of its folder or WAR: "ROOT", "shop".
  std::map<std::string, std::shared_ptr<UrlClassLoader>> webapps;
  /// The applications that Tomcat could not start, by name, each with the reason. They are not among `webapps`.
  std::map<std::string, std::string> failedWebapps;
  /// In words, what may make this tree differ from the one that is meant, such as a home that is needed and not given.
  std::vector<std::string> warnings;
};

}  // namespace classload
