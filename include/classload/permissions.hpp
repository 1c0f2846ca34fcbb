#pragma once

#include <string>
#include <vector>

namespace classload {

/// What Java code may do besides reading the JDK's files and the class paths of its loaders. Without the permission
/// that it needs, Java code gets a SecurityException.
struct Permissions {
  std::vector<std::string> read{};   ///< files, and folders with all below them, that it may read
  std::vector<std::string> write{};  ///< those that it may also create, change and delete
  bool environment = false;          ///< whether it may read environment variables
  bool unsafe = false;               ///< whether it may use sun.misc.Unsafe
  bool standardInput = false;        ///< whether System.in is the process's standard input; otherwise it is empty

  /// Everything, as under `java`.
  static Permissions all() { return {{"/"}, {"/"}, true, true, true}; }
};

}  // namespace classload
