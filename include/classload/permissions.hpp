#pragma once

#include <map>
#include <string>
#include <vector>

namespace classload {

/// What Java code may do besides reading the JDK's files and the class paths of its loaders. Without the permission
/// that it needs, Java code finds a file absent and the environment empty, and gets a SecurityException if it tries to
/// use the file all the same. Each refusal is an event.
struct Permissions {
  std::vector<std::string> read{};   ///< files, and folders with all below them, that it may read
  std::vector<std::string> write{};  ///< those that it may also create, change and delete
  bool environment = false;          ///< whether it sees the process's environment variables
  bool unsafe = false;               ///< whether it may use sun.misc.Unsafe on the JDK's classes and other plug-ins'
  bool standardInput = false;        ///< whether System.in is the process's standard input; otherwise it is empty
  /// Environment variables of the host's making. With `environment` they are added to the process's, and replace those.
  std::map<std::string, std::string> variables{};
  /// Where it may connect and send to, each as "host:port". A refusal is an IOException. docs/network.md has the forms.
  std::vector<std::string> connect{};
  /// Where it may accept connections and receive, in the same forms.
  std::vector<std::string> listen{};
  /// The programs that it may start: files, and folders with all below them. A refusal is an IOException.
  std::vector<std::string> programs{};
  /// Whether it may load JNI libraries, which also takes the component `classload::jni`. Their code is bound by no
  /// other permission or limit, and can crash the host.
  bool nativeLibraries = false;

  /// Everything, as under `java`.
  static Permissions all() { return {{"/"}, {"/"}, true, true, true, {}, {"*"}, {"*"}, {"/"}, true}; }
};

}  // namespace classload
