#pragma once

#include <classload/byte_source.hpp>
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
  /// How many threads work, the caller's among them; 0 is one for each core that the process may use, or just one
  /// for a Java loader that is not parallel capable.
  unsigned jobs = 0;
  /// Reports progress after each class. It is called on any of the worker threads, but never on two at once.
  std::function<void(std::size_t done, std::size_t total)> onProgress{};
  /// If not empty, the loader is not asked for a list. These classes are preloaded, and every class of the same loader
  /// that one of the preloaded classes names. It has no effect if preload() is given the names.
  std::vector<std::string> entryClasses{};
};

/// The names of the classes that `loader` says it has, in search order and without duplicates. They come from its
/// modules and its class path, from a subclass's `classNames()`, or from a `java.net.URLClassLoader`'s `getURLs()`.
/// It leaves out META-INF/, module-info, the jars that manifests add, and sources that cannot list their files.
/// Any thread may call it. Throws SourceError, RuntimeClosed, and Error for a loader that cannot say.
CLASSLOAD_API std::vector<std::string> listClasses(ClassLoader& loader);
/// The names of the classes in `source`, without META-INF/ and module-info; nullopt if it cannot list its files. A
/// loader's `classNames()` can return this. Any thread may call it. Throws SourceError.
CLASSLOAD_API std::optional<std::vector<std::string>> listClasses(const ByteSource& source);

/// Loads and links `classNames` through `loader` in parallel, and returns their verdicts in the same order. The worker
/// threads have ended when it returns. Any thread may call it.
///
/// A JavaException or a SourceError goes into the class's verdict. Any other exception, such as LimitExceeded, stops
/// the work and is rethrown. Throws Error if `upTo` is not Loaded, Linked or Initialized.
CLASSLOAD_API std::vector<Verdict> preload(ClassLoader& loader, const std::vector<std::string>& classNames,
                                           const PreloadOptions& options);
/// Preloads every class that listClasses() gives, or else what `options.entryClasses` lead to. It also throws what
/// listClasses() throws, and Error if the list is empty because a source cannot list its files.
CLASSLOAD_API std::vector<Verdict> preload(ClassLoader& loader, const PreloadOptions& options = {});

}  // namespace classload
