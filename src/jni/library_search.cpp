#include "jni/library_search.hpp"

#include <cstdlib>

#include "base/errors.hpp"
#include "base/paths.hpp"
#include "jdk/blocking.hpp"
#include "jdk/boot/properties.hpp"
#include "jdk/jdk.hpp"
#include "loader/loading.hpp"
#include "os/libraries/shared_library.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

std::optional<std::string> libraryAt(Thread& thread, const std::string& path) {
  if (path.find('\0') != std::string::npos) return std::nullopt;
  return systemCall(thread, canonicalPath, path);
}

std::string folderHolding(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

std::optional<std::string> askFindLibrary(Thread& thread, Loader& loader, const std::string& name) {
  if (loader.kind() != LoaderKind::Java) return std::nullopt;
  Ref object = Jdk::of(thread).loaderObject(thread, loader);
  RuntimeMethod& findLibrary =
      methodOf(bootClass(thread, "java/lang/ClassLoader"), "findLibrary", "(Ljava/lang/String;)Ljava/lang/String;");
  Ref found = call<Ref>(thread, dispatch(object->type(), findLibrary), object, newString(thread, name));
  if (found == nullptr) return std::nullopt;
  return toUtf8(found);
}

}  // namespace

std::string defaultLibraryPath(bool seesEnvironment) {
  const char* given = seesEnvironment ? std::getenv("LD_LIBRARY_PATH") : nullptr;  // NOLINT(concurrency-mt-unsafe)
  std::string path = concat(given != nullptr && *given != '\0' ? concat(given, ':') : "", "/usr/java/packages/lib:");
  constexpr std::string_view kArchitecture = CLASSLOAD_LIBRARY_ARCHITECTURE;
  if (kArchitecture.empty()) return path + "/usr/lib64:/lib64:/lib:/usr/lib";
  return concat(path, "/usr/lib/", kArchitecture, "/jni:/lib/", kArchitecture, ":/usr/lib/", kArchitecture,
                ":/usr/lib/jni:/lib:/usr/lib");
}

std::string requireLibraryFile(Thread& thread, const std::string& path) {
  if (!path.starts_with('/')) throw UnsatisfiedLinkError("Expecting an absolute path of the library: " + path);
  if (std::optional<std::string> file = libraryAt(thread, path)) return *file;
  throw UnsatisfiedLinkError("Can't load library: " + path);
}

std::string searchLibrary(Thread& thread, Loader& loader, const std::string& name) {
  if (name.find('/') != std::string::npos) {
    throw UnsatisfiedLinkError("Directory separator should not appear in library name: " + name);
  }
  if (const std::optional<std::string> named = askFindLibrary(thread, loader, name)) {
    if (!named->starts_with('/')) {
      throw UnsatisfiedLinkError("ClassLoader.findLibrary failed to return an absolute path: " + *named);
    }
    if (std::optional<std::string> file = libraryAt(thread, *named)) return *file;
    throw UnsatisfiedLinkError("Can't load " + *named);
  }
  const std::string fileName = concat("/lib", name, ".so");
  if (auto file = libraryAt(thread, concat(Jdk::of(thread).settings().javaHome, "/lib", fileName))) return *file;
  const std::string path = hostProperty(thread, "java.library.path").value_or("");
  for (std::size_t start = 0; start <= path.size();) {
    const std::size_t end = std::min(path.find(':', start), path.size());
    const std::string folder = end == start ? "." : path.substr(start, end - start);
    if (std::optional<std::string> file = libraryAt(thread, folder + fileName)) return *file;
    start = end + 1;
  }
  throw UnsatisfiedLinkError(concat("no ", name, " in java.library.path: ", path));
}

bool isJdkLibrary(Thread& thread, const std::string& path) {
  const SafeRegion safe(thread);
  const std::string folder = folderHolding(path);
  return path.ends_with("/libjvm.so") || (pathExists(folder + "libjava.so") && pathExists(folder + "libjimage.so"));
}

void refuseIfLinkedToJdk(Thread& thread, const std::string& path) {
  const std::string jdkFolder = Jdk::of(thread).settings().javaHome + "/lib/";
  const SafeRegion safe(thread);
  for (const std::string& needed : os::neededLibraries(path)) {
    const std::string name = needed.substr(needed.rfind('/') + 1);
    // A library may bring its own "libnet.so" or "libzip.so". The JDK's have no version in their names.
    const bool isOfJdk =
        name.ends_with(".so") && pathExists(jdkFolder + name) && !pathExists(folderHolding(path) + name);
    if (name == "libjvm.so" || isOfJdk) {
      throw UnsatisfiedLinkError(concat(path, " is linked to the JDK's own ", name, ", which classload does not load"));
    }
  }
}

}  // namespace classload::vm
