#pragma once

#include "containers/tomcat/base_folder.hpp"

namespace classload::vm {

/// An application that Tomcat would try to start.
struct Deployment {
  /// Why it cannot start; empty if it can.
  std::string failure{};
  TomcatPath path{};
  bool delegate = false;
};

/// The applications of all hosts, by name. Throws Error only for a file that all of a host's applications depend on.
std::map<std::string, Deployment> findDeployments(const TomcatBase& base);

}  // namespace classload::vm
