#pragma once

#include "cli/runtime_flags.hpp"

namespace classload::cli {

/// What `run` is asked to do.
struct Launch {
  /// Reads up to the main class, jar or module, and leaves the program's own arguments. As in `java`, a later flag
  /// wins in this order: JAVA_TOOL_OPTIONS, JDK_JAVA_OPTIONS, `arguments`, _JAVA_OPTIONS. Throws Error for a bad flag.
  static Launch read(Arguments& arguments);

  RuntimeFlags flags;
  /// The main class, the file of -jar, or the value of -m.
  std::string target;
  std::string traceFile;
  bool force = false;
  bool isJar = false;
  bool wantsHelp = false;
  bool wantsVersion = false;
};

}  // namespace classload::cli
