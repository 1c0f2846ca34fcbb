#pragma once

#include <classload/class_loader.hpp>

#include "model/loader.hpp"
#include "runtime/thread.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

class Module;

/// Some of the places in which a loader looks for classes of its own. Search it in a SafeRegion.
struct OwnPath {
  const SearchPath* files;
  /// The named module that the files make up; null for a class path.
  const Module* module = nullptr;

  /// The internal names, in UTF-8, of the classes that `element` has; nullopt if it cannot tell.
  std::optional<std::vector<std::string>> classesIn(const PathElement& element) const;
};

/// What a loader of any kind says that it has, at one moment. It only tells where files are: which class a name stands
/// for is for the loader to answer. Use it only while the loader is kept.
class LoaderContents {
 public:
  /// Runs the loader's own code, if it is a host's subclass or a java.net.URLClassLoader, and throws what that throws.
  LoaderContents(Thread& thread, Loader& loader);

  /// Where the loader's classes are: its modules, and then its class path. The names that a subclass lists make a path
  /// of one element, in place of its class path.
  const std::vector<OwnPath>& paths() const { return paths_; }
  /// The class path that the loader was given, or its URLs; null if it has neither.
  const SearchPath* classPath() const { return classPath_; }

  struct Listing {
    /// As the public listClasses() gives them.
    std::vector<std::string> classNames;
    /// Why the loader may have further classes; empty if there is no such reason.
    std::string whyIncomplete;
    /// False if the loader has no way to say what it has.
    bool isGiven = true;
  };
  Listing list(Mutator& mutator) const;

 private:
  void addListed(Thread& thread, Loader& loader, const std::vector<std::string>& classNames);

  std::vector<OwnPath> paths_;
  const SearchPath* classPath_ = nullptr;
  /// A path that the loader does not have as such: its URLs, or the names that it lists.
  std::unique_ptr<SearchPath> madePath_;
  LoaderKind kind_;
  bool isSubclass_ = false;
  bool definesNothing_ = false;
};

/// The other loaders whose classes count as those of `front`. For the root of a layer they are its modules' loaders.
/// For the system loader they are those of the JDK's patched modules.
std::vector<std::shared_ptr<ClassLoader>> moduleLoadersBehind(const ClassLoader& front);

/// Turns slashes into dots, and drops repeats.
std::vector<std::string> asDistinctBinaryNames(std::vector<std::string> names);

/// Throws the Error for a loader whose classes cannot be listed.
[[noreturn]] void refuseUnlisted(const Loader& loader, const LoaderContents::Listing& listing);

/// `jobs`, but 1 in place of the default for a Java loader that is not parallel capable. Threads would only wait for
/// its lock, and could deadlock if such loaders delegate to each other.
unsigned jobsFor(const ClassLoader& loader, unsigned jobs);

}  // namespace classload::vm
