#pragma once

#include <climits>
#include <cstdint>
#include <map>
#include <string>

#include "source/jar/jar_metadata.hpp"

namespace classload::vm {

/// The JDK's system properties that change how the jars of a class path are read.
struct JarSettings {
  /// Throws Error if jdk.util.jar.version is no number.
  static JarSettings from(const std::map<std::string, std::string>& properties);

  /// jdk.util.jar.enableMultiRelease
  bool multiRelease = true;
  /// jdk.util.jar.version: the highest version of a multi-release jar that counts, if the JDK's own is higher.
  int highestVersion = INT_MAX;
  /// jdk.jar.maxSignatureFileSize
  std::uint64_t metadataLimit = kDefaultMetadataLimit;
  /// jdk.net.URLClassPath.disableClassPathURLCheck: a manifest's Class-Path may name any URL.
  bool anyClassPathUrl = false;
};

}  // namespace classload::vm
