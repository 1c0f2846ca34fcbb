// java.util.zip.ZipFile reads through the pool of descriptors that our own jars use. The JDK keeps every jar open that
// a URL has been read from, so a long class path would otherwise use up the process's descriptors.

#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/memory/native_memory.hpp"
#include "jdk/patches/patches.hpp"
#include "loader/loaders.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"
#include "source/pooled_file.hpp"

namespace classload::vm {
namespace {

std::int32_t descriptorOfZip(Thread& thread, Ref source) {
  Ref file = requireNonNull(getField(thread, source, "zfile"));
  return getField<std::int32_t>(thread, requireNonNull(getField(thread, file, "fd")), "fd");
}

/// Once it has read the directory, a ZipFile uses its RandomAccessFile only in readAt, readFullyAt and close.
void readZipDirectory(Thread& thread, const NativeCall& call, Ref source) {
  call.runBytecode(thread);
  OpenFiles::of(thread).moveToPool(thread, descriptorOfZip(thread, source));
}

template <bool kFully>
std::int32_t readZipAt(Thread& thread, const NativeCall& call, Ref source, Ref array, std::int32_t offset,
                       std::int32_t length, std::int64_t position) {
  const InUse<const PooledFile> file = OpenFiles::of(thread).findPooled(thread, descriptorOfZip(thread, source));
  if (!file) return call.finishInBytecode(thread).as<std::int32_t>();
  if (position < 0) throwJava("java.io.IOException", "Negative seek offset");
  const ByteWindow window(array, offset, length);
  std::size_t count = 0;
  try {
    const SafeRegion safe(thread);
    count =
        file->readAt(static_cast<std::uint64_t>(position), {window.as<std::uint8_t>(), window.bytes().size()}).count;
  } catch (const SourceError& error) {
    throwJava("java.io.IOException", error.what());
  }
  chargeForBytes(thread, count);
  if (kFully && count != window.bytes().size()) throwJava("java.io.EOFException", "the zip file is cut short");
  return count == 0 && length != 0 ? -1 : static_cast<std::int32_t>(count);
}

/// The JDK opens no file if someone else has the same jar open, so the guard is asked here.
void openZipFile(Thread& thread, const NativeCall& call, Ref /*resource*/, Ref zipFile, Ref /*coder*/, Ref file) {
  OpenFiles& files = OpenFiles::of(thread);
  const std::string path = toUtf8(requireNonNull(getField(thread, requireNonNull(file), "path")));
  files.guard().require(thread, path, FileUse::Read);
  // The jars of a loader and those in the cache of URL connections serve others too. They close when they are
  // collected.
  PluginState* owner = ownerOfNewFiles(thread);
  if (owner == nullptr ||
      isCalledThrough(thread, {{"jdk/internal/loader/"}, {"jdk/internal/module/"}, {"sun/net/www/protocol/jar/"}})) {
    call.runBytecode(thread);
    return;
  }
  if (const std::size_t limit = owner->options.limits.openFiles; limit != 0 && owner->openFiles >= limit) {
    throwJava("java.io.FileNotFoundException", path + " (Too many open files)");
  }
  call.runBytecode(thread);
  files.zipOwners.add(zipFile, *owner);
}

Slot closeZipFile(Thread& thread, const NativeCall& call, Ref zipFile) {
  if (thread.world().get<Loaders>().hasPlugins()) OpenFiles::of(thread).zipOwners.remove(zipFile);
  return call.finishInBytecode(thread);
}

/// The cache of `jar:` URL connections opens no file either.
Ref cachedJarFile(Thread& thread, const NativeCall& call) {
  Ref jar = call.runBytecode(thread).as<Ref>();
  if (jar != nullptr && thread.world().get<Loaders>().hasPlugins()) {
    OpenFiles::of(thread).guard().require(thread, toUtf8(callVirtual<Ref>(thread, jar, "getName", {})), FileUse::Read);
  }
  return jar;
}

}  // namespace

void addZipFilePatches(NativeTable& natives) {
  natives.add("java/util/zip/ZipFile", {{"close", patch<closeZipFile>}});
  natives.add("java/util/zip/ZipFile$CleanableResource", {{"<init>", patch<openZipFile>}});
  natives.add("sun/net/www/protocol/jar/JarFileFactory", {{"getCachedJarFile", patch<cachedJarFile>}});
  natives.add("java/util/zip/ZipFile$Source", {{"initCEN", patch<readZipDirectory>},
                                               {"readAt", patch<readZipAt<false>>},
                                               {"readFullyAt", patch<readZipAt<true>>}});
}

}  // namespace classload::vm
