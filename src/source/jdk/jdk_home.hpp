#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace classload::vm {

/// An installed JDK, JRE or jlink image. All paths are canonical.
struct JdkHome {
  std::string home;                   ///< what `java.home` says; for JDK 8 that is its jre folder
  int feature = 0;                    ///< 8, 11, 17, ...
  std::string version;                ///< what `java.version` says: "17.0.9", "1.8.0_392"
  std::string image;                  ///< lib/modules; empty for JDK 8
  std::vector<std::string> bootJars;  ///< JDK 8 only: rt.jar and its companions, in the order of search
  std::string extensionFolder;        ///< JDK 8 only: lib/ext

  /// The JDK at `javaHome`; if that is empty, at JAVA_HOME; if that is unset, of the `java` on PATH. A home that is
  /// named but holds no JDK is an error, and no reason to take another. Throws Error, which says where it looked.
  static JdkHome find(std::string_view javaHome);
};

}  // namespace classload::vm
