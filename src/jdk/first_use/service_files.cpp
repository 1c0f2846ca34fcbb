#include "base/url.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/boot/resource_streams.hpp"
#include "jdk/first_use/first_use.hpp"
#include "jdk/jdk.hpp"
#include "loader/loader_delegate.hpp"
#include "loader/path_loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "source/jar/zip_file.hpp"

namespace classload::vm {
namespace {

/// The JDK opens the jar anew for each service file, so it sees one that has been replaced or deleted.
bool isStillAt(std::string_view jarUrl, const Bytes& content) {
  constexpr std::string_view kScheme = "jar:";
  const std::size_t end = jarUrl.find(kWithin);
  if (end == std::string_view::npos) return false;
  const std::optional<std::string> path = pathOfFileUrl(jarUrl.substr(kScheme.size(), end - kScheme.size()));
  std::optional<File> file = path ? File::open(*path) : std::nullopt;
  if (!file) return false;
  const ZipFile jar(std::move(*file), *path, *path);
  const std::optional<FileContent> now = jar.read(decodeUrlPath(jarUrl.substr(end + kWithin.size())));
  return now && now->bytes == content;
}

std::optional<std::string> smallAsciiText(Thread& thread, const FoundResource& found) {
  const std::unique_ptr<FileStream> file = openResource(thread, found);
  if (file->size() > ResourceStreams::kSmallResource) return std::nullopt;
  const SafeRegion safe(thread);
  const Bytes content = file->readAll();
  if (!isPlainAscii(content.text()) || !isStillAt(found.url, content)) return std::nullopt;
  return std::string(content.text());
}

/// The text at `url`, if that is in an unsigned jar which the ServiceLoader's loader or an ancestor has open.
std::optional<std::string> serviceFileInOpenJar(Thread& thread, Ref serviceLoader, Ref url) try {
  Ref loaderObject = getField(thread, serviceLoader, "loader");
  Ref handler = url != nullptr ? getField(thread, url, "handler") : nullptr;
  if (loaderObject == nullptr || handler == nullptr || !handler->type().isJdkCode) return std::nullopt;
  if (handler->type().name != "sun/net/www/protocol/jar/Handler") return std::nullopt;
  const std::string wanted = toUtf8(callVirtual<Ref>(thread, url, "toString", {}));
  const std::string path = "META-INF/services/" + classOf(getField(thread, serviceLoader, "service")).binaryName();
  for (const Loader* loader = &Jdk::of(thread).loaderOf(thread, loaderObject); loader != nullptr;
       loader = loader->parent()) {
    const SearchPath* ownPath = delegateOf(*loader).ownPath();
    if (ownPath == nullptr) continue;
    for (const FoundResource& found : findResourcesOnPath(thread, *ownPath, path, false)) {
      if (found.url == wanted && !found.isReadWhole) return smallAsciiText(thread, found);
    }
  }
  return std::nullopt;
} catch (const SourceError&) {
  return std::nullopt;  // the JDK reports it in its own words
}

/// Through the URL, the JDK would load a hundred classes for connections, files and zips.
Ref parseServiceFile(Thread& thread, const NativeCall& call, Ref iterator, Ref url) {
  const std::optional<std::string> text = serviceFileInOpenJar(thread, getField(thread, iterator, "this$0"), url);
  if (!text) return call.finishInBytecode(thread).as<Ref>();
  Ref lines = construct(thread, "java/io/BufferedReader", "(Ljava/io/Reader;)V",
                        construct(thread, "java/io/StringReader", "(Ljava/lang/String;)V", newString(thread, *text)));
  Ref names = construct(thread, "java/util/LinkedHashSet", "()V");
  for (std::int32_t line = 1; line >= 0;) {
    line = callVirtual<std::int32_t>(thread, iterator, "parseLine", {}, url, lines, line, names);
  }
  return callVirtual<Ref>(thread, names, "iterator", "()Ljava/util/Iterator;");
}

}  // namespace

void addServiceFilePatches(NativeTable& natives) {
  natives.add("java/util/ServiceLoader$LazyClassPathLookupIterator", {{"parse", patch<parseServiceFile>}});
}

}  // namespace classload::vm
