// FileChannel.map, and the map of the JDK's image.
//
// A real mapping raises SIGBUS once its file is cut short, and the library installs no signal handler. So a shared
// mapping is a FileStorage, and a private one is a copy.

#include <system_error>

#include "base/errors.hpp"
#include "jdk/io/file_storage.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/loan.hpp"
#include "jdk/memory/native_memory.hpp"
#include "jdk/memory/unsafe_ranges.hpp"
#include "os/mapped_file.hpp"
#include "os/pages.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

// The modes of FileChannelImpl.
constexpr std::int32_t kMapReadWrite = 1;
constexpr std::int32_t kPrivate = 2;

std::int64_t mapFile(Thread& thread, Ref descriptor, std::int32_t mode, std::int64_t position, std::int64_t length,
                     bool isSync) {
  if (isSync) throwJava("java.io.IOException", "map with mode MAP_SYNC unsupported");
  NativeMemory& memory = Jdk::of(thread).nativeMemory();
  const InUse<OpenFile> file = OpenFiles::of(thread).fileOf(thread, descriptor);
  const auto size = static_cast<std::size_t>(length);
  if (mode == kPrivate) {
    MemoryBlock copy = memory.makeBlock(thread, size);
    const FileStorage storage(thread, file.share(), position, false);
    systemCall(thread, [&] { storage.read(0, {copy.data, size}); });
    return memory.add(std::move(copy));
  }
  const bool isWritable = mode == kMapReadWrite;
  const std::uint64_t owner = idOf(ownerOfNewFiles(thread));
  const InUse<OpenFile> shared(thread,
                               OpenFiles::of(thread).mappedDescriptors.shareFor(file.share(), owner, isWritable));
  const auto storage = std::make_shared<FileStorage>(thread, shared.share(), position, !isWritable);
  const std::int64_t address = memory.add({.size = size, .isWritable = isWritable, .storage = storage});
  OpenFiles::of(thread).mappedFiles.addAs(address, shared.share(), owner);
  return address;
}

std::int64_t mapChannel(Thread& thread, Ref channel, std::int32_t mode, std::int64_t position, std::int64_t length,
                        bool isSync) {
  return mapFile(thread, getField(thread, channel, "fd"), mode, position, length, isSync);
}

std::int32_t unmap(Thread& thread, std::int64_t address) {
  const InUse<OpenFile> closing(thread, OpenFiles::of(thread).mappedFiles.remove(address));
  Jdk::of(thread).unsafeRanges().forgetBlock(address);
  Jdk::of(thread).nativeMemory().remove(thread, address);
  Jdk::of(thread).nativeMemory().pageCache().dropUnmapped(thread);
  return 0;
}

std::int64_t pageSize(Thread& /*thread*/) { return static_cast<std::int64_t>(os::pageSize()); }

void forceMapping(Thread& thread, Ref /*descriptor*/, std::int64_t address) {
  const InUse<const BlockStorage> storage(thread, Jdk::of(thread).nativeMemory().find(address, 0, Use::Read).storage);
  if (!storage) return;
  orIoException(systemCall(thread, &FileStorage::sync, static_cast<const FileStorage*>(storage.get())));
}

bool isLoaded(Thread& thread, std::int64_t address) {
  return Jdk::of(thread).nativeMemory().find(address, 0, Use::Read).data != nullptr;
}

/// Null if the system refuses.
std::shared_ptr<const os::MappedFile> tryMapping(int descriptor, std::size_t size) {
  try {
    return std::make_shared<os::MappedFile>(descriptor, size);
  } catch (const std::system_error&) {
    return nullptr;
  }
}

/// Null makes the JDK open the file as any other.
Ref mapImage(Thread& thread, Ref name) {
  const std::string path = toUtf8(name);
  if (path != Jdk::of(thread).settings().javaHome + "/lib/modules") return nullptr;
  OpenFiles& files = OpenFiles::of(thread);
  const auto file =
      files.close(thread, static_cast<std::int32_t>(orIoException(files.open(thread, nullptr, path, {}))));
  const auto size = static_cast<std::size_t>(orIoException(file->size(thread)));
  const auto owner = size > INT32_MAX ? nullptr : systemCall(thread, tryMapping, file->descriptor(), size);
  if (!owner) return nullptr;
  auto* data = const_cast<std::byte*>(std::as_bytes(owner->bytes()).data());
  const std::int64_t address =
      Jdk::of(thread).nativeMemory().add({.data = data, .size = size, .isWritable = false, .owner = owner});
  return newDirectBuffer(thread, address, size);
}

}  // namespace

void addMappingNatives(NativeTable& natives) {
  natives.addIfNative("sun/nio/ch/FileChannelImpl", {{"map", native<mapChannel>, upTo(17)},
                                                     {"unmap", native<unmap>, upTo(17)},
                                                     {"initIDs", native<pageSize>, upTo(17)}});
  natives.addIfNative("sun/nio/ch/UnixFileDispatcherImpl", {{"map", native<mapFile>, since(21)},
                                                            {"unmap", native<unmap>, since(21)},
                                                            {"allocationGranularity", native<pageSize>, since(21)}});
  natives.addIfNative("java/nio/MappedMemoryUtils", {
                                                        {"registerNatives", native<nothingToDo>, since(25)},
                                                        {"force", native<forceMapping>},
                                                        {"isLoaded", native<isLoaded>},
                                                        // Hints to the system, which it is free to ignore.
                                                        {"load", native<nothingToDo>},
                                                        {"unload", native<nothingToDo>},
                                                    });
  natives.addIfNative("jdk/internal/jimage/NativeImageBuffer", {{"getNativeMap", native<mapImage>}});
}

}  // namespace classload::vm
