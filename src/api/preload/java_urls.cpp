#include "api/preload/java_urls.hpp"

#include <classload/sources.hpp>

#include <algorithm>

#include "base/url.hpp"
#include "jdk/io/open_files.hpp"
#include "loader/path_loading.hpp"
#include "runtime/called_code.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"
#include "source/path/location_rules.hpp"

namespace classload::vm {
namespace {

/// The URL is read as URLClassLoader reads it, which is also how it reads those of a manifest.
Location locationOfUrl(std::string url) {
  constexpr std::string_view kJarScheme = "jar:";
  if (!url.starts_with(kJarScheme)) return LocationAccess::make(std::move(url), LocationRules::Manifest);
  const std::size_t end = url.find(kWithin);
  if (end + kWithin.size() != url.size()) return LocationAccess::make(std::move(url), LocationRules::Part);
  return LocationAccess::make(url.substr(kJarScheme.size(), end - kJarScheme.size()), LocationRules::Manifest);
}

/// Only the loader's own handler can open such a URL, and no handler can list one.
std::shared_ptr<const ByteSource> standInFor(const std::string& url) {
  const auto readNothing = [](std::string_view /*path*/) { return std::optional<Bytes>(); };
  return std::make_shared<GeneratingSource>(readNothing, Location(url).text());
}

/// The loader will be asked for the classes in `source`, so it must not learn of any that it could not find itself.
void requirePermission(Thread& thread, const ByteSource& source) {
  const auto* jar = dynamic_cast<const JarSource*>(&source);
  const auto* folder = dynamic_cast<const DirectorySource*>(&source);
  const std::string file = jar != nullptr ? jar->file() : folder != nullptr ? folder->file() : "";
  const RunningRegion running(thread);
  if (!file.empty() && !OpenFiles::of(thread).guard().allows(thread, file, FileUse::Read)) {
    throw UnusableLocation(source.location(), "Java code needs the permission \"read\" for it");
  }
}

}  // namespace

std::unique_ptr<SearchPath> pathOfUrlClassLoader(Thread& thread, Loader& loader) {
  // A loader that has lost the race for its object has none.
  if (loader.object() == nullptr) return nullptr;
  RuntimeClass& type = loader.object()->type();
  const auto base = std::find_if(type.lineage.begin(), type.lineage.end(),
                                 [](const RuntimeClass* each) { return each->name == "java/net/URLClassLoader"; });
  if (base == type.lineage.end()) return nullptr;

  const LocalScope scope(thread);
  const CalledCode called(thread, loader);
  ClassPath path;
  if (Ref urls = call<Ref>(thread, dispatch(type, methodOf(**base, "getURLs")), loader.object())) {
    for (std::size_t index = 0; index < urls->elements<Ref>().size(); ++index) {
      Ref url = thread.keep(urls->elements<Ref>()[index]);
      if (url == nullptr) continue;
      path.add(locationOfUrl(toUtf8(requireNonNull(callVirtual<Ref>(thread, url, "toString", {})))));
    }
  }
  const auto guard = [&thread](std::shared_ptr<const ByteSource> source) {
    requirePermission(thread, *source);
    return source;
  };
  auto opened = std::make_unique<SearchPath>(path.with({standInFor, guard}), searchOptionsFor(thread.world(), loader));
  const SafeRegion safe(thread);
  opened->elements();  // now, since `guard` works only on this thread
  return opened;
}

}  // namespace classload::vm
