#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/bundled_classes.hpp"
#include "jdk/boot/resource_urls.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/jdk.hpp"
#include "loader/built_in_loader.hpp"
#include "loader/layers/module_files.hpp"
#include "loader/loaders.hpp"
#include "loader/path_loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

// The resources of loaders written in C++. Java code gets them from the same search as the host does, and a stream
// needs none of the JDK's classes for URLs, jars and images.
namespace classload::vm {
namespace {

/// A larger resource of a signed jar is left to the JDK, which checks it as it is read, though far more slowly.
constexpr std::uint64_t kLargestCheckedWhole = 16 << 20;

ResourceRequest requestOf(Thread& thread, Ref loader, Ref name, bool ownOnly) {
  return {&Jdk::of(thread).loaderOf(thread, loader), toUtf8(requireNonNull(name)), ownOnly};
}

/// A source that cannot be read is no miss. Of the methods that search, only those for all copies declare IOException.
std::vector<FoundResource> search(Thread& thread, const ResourceRequest& request, bool firstOnly) {
  try {
    return delegateOf(*request.loader).findResources(thread, *request.loader, request.path, firstOnly, request.ownOnly);
  } catch (const SourceError& error) {
    throwJava(firstOnly ? "java.lang.IllegalStateException" : "java.io.IOException", error.what());
  }
}

/// Opens the jar afresh, since the JDK's cache may hold an earlier file of that name.
Ref streamFromUrl(Thread& thread, const std::string& url) {
  Ref connection =
      callVirtual<Ref>(thread, requireNonNull(parseUrl(thread, url)), "openConnection", "()Ljava/net/URLConnection;");
  callVirtual<void>(thread, connection, "setUseCaches", {}, false);
  return callVirtual<Ref>(thread, connection, "getInputStream", {});
}

/// Null for a folder or an empty file, if `nullIfEmpty`.
Ref streamOfResource(Thread& thread, const FoundResource& found, bool nullIfEmpty) {
  try {
    std::unique_ptr<FileStream> file = openResource(thread, found);
    if (nullIfEmpty && file->size() == 0) return nullptr;
    if (found.isReadWhole && file->size() > kLargestCheckedWhole && !found.url.empty())
      return streamFromUrl(thread, found.url);
    return OpenFiles::of(thread).resourceStreams.newInputStream(thread, std::move(file));
  } catch (const SourceError& error) {
    throwJava("java.lang.IllegalStateException", error.what());
  }
}

template <bool kOwnOnly>
Ref firstUrl(Thread& thread, Ref loader, Ref name) {
  const ResourceRequest request = requestOf(thread, loader, name, kOwnOnly);
  const std::vector<FoundResource> found = search(thread, request, true);
  return found.empty() ? nullptr : urlOfResource(thread, request, 0, found[0]);
}

template <bool kOwnOnly>
Ref allUrls(Thread& thread, Ref loader, Ref name) {
  const ResourceRequest request = requestOf(thread, loader, name, kOwnOnly);
  const std::vector<FoundResource> found = search(thread, request, false);
  Ref urls = construct(thread, "java/util/ArrayList", "()V");
  for (std::size_t index = 0; index < found.size(); ++index) {
    callVirtual<bool>(thread, urls, "add", "(Ljava/lang/Object;)Z",
                      urlOfResource(thread, request, index, found[index]));
  }
  return callStatic<Ref>(thread, "java/util/Collections", "enumeration", {}, urls);
}

Ref firstStream(Thread& thread, const NativeCall& call, Ref loader, Ref name) {
  const ResourceRequest request = requestOf(thread, loader, name, false);
  if (request.loader->kind() == LoaderKind::Java) return call.finishInBytecode(thread).as<Ref>();
  const std::vector<FoundResource> found = search(thread, request, true);
  if (found.empty()) return nullptr;
  // A jar's folder is empty. The JDK could not read it if the jar's signature files are encrypted.
  const bool isInJar = found[0].url.starts_with("jar:") && !found[0].isReadWhole;
  Ref stream = streamOfResource(thread, found[0], !isInJar);
  // It may be a folder, whose URL gives a listing.
  return stream != nullptr ? stream : call.runBytecode(thread).as<Ref>();
}

/// A resource of a named module, or with a null `module` one on the loader's path. It notes the module in `request`.
std::optional<FoundResource> findInModuleNamed(Thread& thread, ResourceRequest& request, Ref module) try {
  if (module != nullptr) {
    request.module = findDeclaredModule(*request.loader, toUtf8(module));
    return request.module != nullptr ? findInModule(thread, *request.module, request.path) : std::nullopt;
  }
  const SearchPath* path = request.loader->isBuiltIn() ? delegateOf(*request.loader).ownPath() : nullptr;
  std::vector<FoundResource> found =
      path != nullptr ? findResourcesOnPath(thread, *path, request.path, true) : search(thread, request, true);
  return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
} catch (const SourceError& error) {
  throwJava("java.io.IOException", error.what());
}

bool isAskedForStream(const Thread& thread) {
  const RuntimeMethod* asker = nullptr;
  thread.walkFrames([&](const FrameInfo& frame) {
    asker = frame.method;
    return asker->owner->name == kHostLoader;
  });
  return asker != nullptr && asker->owner->isJdkCode && asker->name() == "getResourceAsStream";
}

Ref urlInModule(Thread& thread, Ref loader, Ref module, Ref name) {
  ResourceRequest request = requestOf(thread, loader, name, true);
  std::optional<FoundResource> found = findInModuleNamed(thread, request, module);
  if (!found) return nullptr;
  // Class and Module open the URL at once. Through "jar:" the JDK would cache the jar, and later miss a new version.
  if (found->url.starts_with("jar:") && isAskedForStream(thread)) found->url.clear();
  return urlOfResource(thread, request, 0, *found);
}

Ref streamInModule(Thread& thread, Ref loader, Ref module, Ref name) {
  ResourceRequest request = requestOf(thread, loader, name, true);
  const std::optional<FoundResource> found = findInModuleNamed(thread, request, module);
  return found ? streamOfResource(thread, *found, false) : nullptr;
}

bool hasBootClassPath(Thread& thread) { return BuiltInLoader::of(thread.world().get<Loaders>().bootstrap()).hasPath(); }

}  // namespace

void addResourceNatives(NativeTable& natives) {
  addResourceStreamNatives(natives);
  natives.add("java/lang/ClassLoader", {{"getResourceAsStream", patch<firstStream>}});
  natives.add("jdk/internal/loader/BootLoader", {{"hasClassPath", patch<hasBootClassPath>}});
  natives.add("jdk/internal/loader/BuiltinClassLoader",
              {{"findResource(Ljava/lang/String;)Ljava/net/URL;", patch<firstUrl<true>>},
               {"findResource(Ljava/lang/String;Ljava/lang/String;)Ljava/net/URL;", patch<urlInModule>},
               {"findResources", patch<allUrls<true>>},
               {"findResourceAsStream", patch<streamInModule>}});
  natives.add(kHostLoader, {{"getResource", native<firstUrl<false>>},
                            {"getResources", native<allUrls<false>>},
                            {"findResource(Ljava/lang/String;)Ljava/net/URL;", native<firstUrl<true>>},
                            {"findResource(Ljava/lang/String;Ljava/lang/String;)Ljava/net/URL;", native<urlInModule>},
                            {"findResources", native<allUrls<true>>}});
}

}  // namespace classload::vm
