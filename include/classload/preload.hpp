#pragma once

#include <classload/class_loader.hpp>

#include <functional>

namespace classload {

/// The result of preloading or checking one class.
struct Verdict {
  std::string className;  ///< the binary name
  /// Why the class failed; nullopt if it reached the requested stage. A SourceError appears as a `java.io.IOException`.
  std::optional<JavaException> error;
};

/// How preload() works.
struct PreloadOptions {
  /// How far to take each class: Loaded, Linked or Initialized.
  ClassState upTo = ClassState::Linked;
  /// How many threads work, the caller's among them; 0 is one for each core that the process may use.
  unsigned jobs = 0;
  /// Reports progress after each class. It is called on any of the worker threads, but never on two at once.
  std::function<void(std::size_t done, std::size_t total)> onProgress{};
};

/// The names of the classes on the class path of a UrlClassLoader or the system loader, in search order and without
/// duplicates. It leaves out META-INF/, module-info, the jars that manifests add, and sources that cannot list their
/// files. Any thread may call it. Throws SourceError, RuntimeClosed, and Error for any other kind of loader.
CLASSLOAD_API std::vector<std::string> listClasses(ClassLoader& loader);

/// Loads and links `classNames` through `loader` in parallel, and returns their verdicts in the same order. The worker
/// threads have ended when it returns. Any thread may call it.
///
/// A JavaException or a SourceError goes into the class's verdict. Any other exception, such as LimitExceeded, stops
/// the work and is rethrown. Throws Error if `upTo` is not Loaded, Linked or Initialized.
CLASSLOAD_API std::vector<Verdict> preload(ClassLoader& loader, const std::vector<std::string>& classNames,
                                           const PreloadOptions& options);
/// Preloads every class that listClasses() gives. It also throws what listClasses() throws.
CLASSLOAD_API std::vector<Verdict> preload(ClassLoader& loader, const PreloadOptions& options = {});

}  // namespace classload
