#pragma once

#include <classload/class_loader.hpp>

#include <functional>

namespace classload {

/// What became of one class.
struct Verdict {
  std::string className;  ///< the binary name
  /// Why it did not get as far as was asked; nullopt if it did. A SourceError shows as a `java.io.IOException`.
  std::optional<JavaException> error;
};

/// How preload() works.
struct PreloadOptions {
  /// How far to take each class: Loaded, Linked or Initialized.
  ClassState upTo = ClassState::Linked;
  /// How many threads work, the caller's among them; 0 is one for each core that the process may use.
  unsigned jobs = 0;
  /// Told how many classes are done, after each one, on any of those threads but on one at a time.
  std::function<void(std::size_t done, std::size_t total)> onProgress{};
};

/// The names of the classes in the locations that a UrlClassLoader or the system loader was given, in the order of
/// search and each once. It leaves out META-INF/, module-info, the jars that manifests add, and sources that cannot
/// list their files. Any thread may call it. Throws SourceError, RuntimeClosed, and Error for any other kind of
/// loader.
CLASSLOAD_API std::vector<std::string> listClasses(ClassLoader& loader);

/// Loads and links `classNames` through `loader`, on a pool of threads that has ended when it returns, and gives a
/// verdict for each name in turn. Any thread may call it. An exception other than a JavaException or a SourceError,
/// such as LimitExceeded, stops the work and is thrown here. Throws Error for any other `upTo` than the three.
CLASSLOAD_API std::vector<Verdict> preload(ClassLoader& loader, const std::vector<std::string>& classNames,
                                           const PreloadOptions& options);
/// The same for all of listClasses(), and throws as that does too.
CLASSLOAD_API std::vector<Verdict> preload(ClassLoader& loader, const PreloadOptions& options = {});

}  // namespace classload
