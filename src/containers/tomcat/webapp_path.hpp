#pragma once

#include "containers/tomcat/base_folder.hpp"

namespace classload::vm {

/// WEB-INF/classes, and then the jars of WEB-INF/lib, of a folder or a WAR.
TomcatPath webappPath(const std::string& docBase);

/// The same with what a <Resources> element mounts there. Throws Error for a resource set that cannot be used.
TomcatPath webappPath(const std::string& docBase, const XmlElement& resources, const TomcatBase& base);

}  // namespace classload::vm
