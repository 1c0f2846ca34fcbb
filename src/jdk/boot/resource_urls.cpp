#include "jdk/boot/resource_urls.hpp"

#include <charconv>

#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/bundled_classes.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/io/open_files.hpp"
#include "loader/layers/module_files.hpp"
#include "loader/path_loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kProtocol = "classload";
constexpr std::string_view kUrl = "java/net/URL";
constexpr std::string_view kParseUtil = "sun/net/www/ParseUtil";
constexpr std::string_view kStringToString = "(Ljava/lang/String;)Ljava/lang/String;";
constexpr std::string_view kOwnCopy = "own";
/// In place of a copy's index, this and a name stand for the copy in that module.
constexpr char kModuleMark = '@';

/// Registered by name, so that a URL still works after it has been a String or a URI.
void registerHandler(Thread& thread) {
  Ref handlers = getStatic(thread, initializedBootClass(thread, kUrl), "handlers");
  StartUp::of(thread).resourceUrlClasses.run(thread, [&] {
    defineResourceUrlClasses(thread);
    callVirtual<Ref>(thread, handlers, "put", {}, newString(thread, kProtocol),
                     construct(thread, kResourceHandler, "()V"));
  });
}

std::string_view takeSegment(std::string_view& path) {
  path.remove_prefix(std::min<std::size_t>(1, path.size()));
  const std::string_view segment = path.substr(0, path.find('/'));
  path.remove_prefix(segment.size());
  return segment;
}

std::unique_ptr<FileStream> findFile(Thread& thread, Ref url) {
  const std::string text = toUtf8(
      callStatic<Ref>(thread, kParseUtil, "decode", kStringToString, callVirtual<Ref>(thread, url, "getPath", {})));
  std::string_view path = text;
  Loader* loader = StartUp::of(thread).ties.loaderWithToken(thread, takeSegment(path));
  const std::string_view copy = takeSegment(path);
  if (loader == nullptr || path.empty()) return nullptr;

  if (copy.starts_with(kModuleMark)) {
    const Module* module = findDeclaredModule(*loader, copy.substr(1));
    const auto inModule = module != nullptr ? findInModule(thread, *module, path.substr(1)) : std::nullopt;
    return inModule ? openResource(thread, *inModule) : nullptr;
  }
  std::size_t index = 0;
  std::from_chars(copy.data(), copy.data() + copy.size(), index);
  const std::vector<FoundResource> found =
      delegateOf(*loader).findResources(thread, *loader, path.substr(1), index == 0, copy.ends_with(kOwnCopy));
  return index < found.size() ? openResource(thread, found[index]) : nullptr;
}

std::unique_ptr<FileStream> fileOfConnection(Thread& thread, Ref connection) {
  Ref url = requireNonNull(getField(thread, connection, "url"));
  try {
    if (std::unique_ptr<FileStream> file = findFile(thread, url)) return file;
  } catch (const SourceError& error) {
    throwJava("java.io.IOException", error.what());
  }
  throwJava("java.io.FileNotFoundException", toUtf8(callVirtual<Ref>(thread, url, "toString", {})));
}

Ref openConnection(Thread& thread, Ref /*handler*/, Ref url) { return construct(thread, kResourceConnection, {}, url); }

void connect(Thread& thread, Ref connection) {
  fileOfConnection(thread, connection);
  setField(connection, "connected", true);
}

Ref inputStream(Thread& thread, Ref connection) {
  return OpenFiles::of(thread).resourceStreams.newInputStream(thread, fileOfConnection(thread, connection));
}

std::int64_t contentLength(Thread& thread, Ref connection) {
  try {
    return static_cast<std::int64_t>(fileOfConnection(thread, connection)->size());
  } catch (const JavaException& error) {
    if (!error.javaType().starts_with("java.io.")) throw;
    return -1;
  }
}

}  // namespace

Ref parseUrl(Thread& thread, std::string_view text) {
  // Given no handler, URL would first search the class path for providers of one.
  Ref handler = text.starts_with("jar:") ? construct(thread, "sun/net/www/protocol/jar/Handler", "()V") : nullptr;
  try {
    return construct(thread, kUrl, "(Ljava/net/URL;Ljava/lang/String;Ljava/net/URLStreamHandler;)V", nullptr,
                     newString(thread, text), handler);
  } catch (const JavaException& error) {
    if (error.javaType() != "java.net.MalformedURLException") throw;
    return nullptr;
  }
}

Ref urlOfResource(Thread& thread, const ResourceRequest& request, std::size_t index, const FoundResource& found) {
  if (Ref url = found.url.empty() ? nullptr : parseUrl(thread, found.url)) return url;
  registerHandler(thread);
  const std::string copy = request.module != nullptr ? concat(kModuleMark, request.module->name())
                                                     : concat(index, request.ownOnly ? kOwnCopy : "");
  Ref path = callStatic<Ref>(thread, kParseUtil, "encodePath", kStringToString,
                             newString(thread, concat(copy, '/', request.path)));
  return parseUrl(thread,
                  concat(kProtocol, ":/", StartUp::of(thread).ties.tokenOf(*request.loader), '/', toUtf8(path)));
}

void addResourceUrlNatives(NativeTable& natives) {
  natives.add(kResourceHandler, {{"openConnection", native<openConnection>}});
  natives.add(kResourceConnection, {{"connect", native<connect>},
                                    {"getInputStream", native<inputStream>},
                                    {"getContentLengthLong", native<contentLength>}});
}

}  // namespace classload::vm
