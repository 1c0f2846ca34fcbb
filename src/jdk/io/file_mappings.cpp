// FileChannel.map, and the map of the JDK's image.
//
// A real mapping raises SIGBUS once its file is cut short, and the library installs no signal handler. So a shared
// mapping reads and writes the file at each access, and a private one is a copy.

#include <system_error>

#include "base/errors.hpp"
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

class FileStorage final : public BlockStorage {
 public:
  FileStorage(const std::shared_ptr<OpenFile>& file, std::int64_t start) : file_(file), start_(start) {}

  void read(std::size_t offset, std::span<std::byte> into) const override { transfer(os::readSomeAt, offset, into); }
  void write(std::size_t offset, std::span<const std::byte> from) const override {
    transfer(os::writeSomeAt, offset, from);
  }
  SystemResult sync() const {
    const std::shared_ptr<OpenFile> file = file_.lock();
    return file ? os::syncData(file->descriptor()) : -EBADF;
  }

 private:
  template <class Call, class Byte>
  void transfer(Call call, std::size_t offset, std::span<Byte> bytes) const {
    const std::shared_ptr<OpenFile> file = file_.lock();
    while (!bytes.empty()) {
      const SystemResult count =
          file ? call(file->descriptor(), bytes, start_ + static_cast<std::int64_t>(offset)) : -EBADF;
      if (count <= 0) {
        throwJava("java.lang.InternalError",
                  concat("a fault occurred in an unsafe memory access operation: ",
                         count == 0 ? "the mapped file was cut short" : describeFailure(count)));
      }
      offset += count;
      bytes = bytes.subspan(count);
    }
  }

  /// OpenFiles::mappedFiles keeps it open, until it is unmapped or its plug-in ends.
  std::weak_ptr<OpenFile> file_;
  std::int64_t start_;
};

std::int64_t mapFile(Thread& thread, Ref descriptor, std::int32_t mode, std::int64_t position, std::int64_t length,
                     bool isSync) {
  if (isSync) throwJava("java.io.IOException", "map with mode MAP_SYNC unsupported");
  NativeMemory& memory = Jdk::of(thread).nativeMemory();
  const InUse<OpenFile> file = OpenFiles::of(thread).fileOf(thread, descriptor);
  const auto storage = std::make_shared<FileStorage>(file.share(), position);
  const auto size = static_cast<std::size_t>(length);
  if (mode != kPrivate) {
    const std::int64_t address = memory.add({.size = size, .isWritable = mode == kMapReadWrite, .storage = storage});
    OpenFiles::of(thread).mappedFiles.addAs(address, file.share(), idOf(ownerOfNewFiles(thread)));
    return address;
  }
  MemoryBlock copy = memory.makeBlock(thread, size);
  systemCall(thread, [&] { storage->read(0, {copy.data, size}); });
  return memory.add(std::move(copy));
}

std::int64_t mapChannel(Thread& thread, Ref channel, std::int32_t mode, std::int64_t position, std::int64_t length,
                        bool isSync) {
  return mapFile(thread, getField(thread, channel, "fd"), mode, position, length, isSync);
}

std::int32_t unmap(Thread& thread, std::int64_t address) {
  const InUse<OpenFile> closing(thread, OpenFiles::of(thread).mappedFiles.remove(address));
  Jdk::of(thread).unsafeRanges().forgetBlock(address);
  Jdk::of(thread).nativeMemory().remove(thread, address);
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
