// java.io's descriptors, streams and RandomAccessFile.

#include "jdk/boot/standard_streams.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/memory/native_memory.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

// The modes of RandomAccessFile.open0.
constexpr std::int32_t kReadWrite = 2;
constexpr std::int32_t kSync = 4;
constexpr std::int32_t kDataSync = 8;

InUse<OpenFile> fileOfStream(Thread& thread, Ref stream) {
  return OpenFiles::of(thread).fileOf(thread, getField(thread, stream, "fd"));
}

void openStream(Thread& thread, Ref stream, Ref name, const os::OpenOptions& options) {
  OpenFiles& files = OpenFiles::of(thread);
  const std::string path = toUtf8(requireNonNull(name));
  const SystemResult opened = files.open(thread, nullptr, path, options);
  const auto descriptor = static_cast<std::int32_t>(opened);
  const InUse<OpenFile> file = files.find(thread, descriptor);
  if (!file || file->kind(thread) == os::FileKind::Folder) {
    files.close(thread, descriptor);
    throwJava("java.io.FileNotFoundException", concat(path, " (", describeFailure(file ? -EISDIR : opened), ')'));
  }
  Ref fileDescriptor = getField(thread, stream, "fd");
  setField(fileDescriptor, "fd", descriptor);
  setField(fileDescriptor, "append", options.append);
}

void openInput(Thread& thread, Ref stream, Ref name) { openStream(thread, stream, name, {}); }

void openOutput(Thread& thread, Ref stream, Ref name, bool append) {
  openStream(thread, stream, name,
             {.access = os::OpenOptions::Access::Write, .create = true, .truncate = !append, .append = append});
}

void openRandomAccess(Thread& thread, Ref stream, Ref name, std::int32_t mode) {
  const bool writes = (mode & kReadWrite) != 0;
  openStream(thread, stream, name,
             {.access = writes ? os::OpenOptions::Access::ReadWrite : os::OpenOptions::Access::Read,
              .create = writes,
              .syncData = (mode & kDataSync) != 0,
              .syncAll = (mode & kSync) != 0});
}

std::int32_t readByte(Thread& thread, Ref stream) {
  std::byte value{};
  return orIoException(fileOfStream(thread, stream)->read(thread, {&value, 1})) == 0 ? -1
                                                                                     : static_cast<std::int32_t>(value);
}

std::int32_t readBytes(Thread& thread, Ref stream, Ref array, std::int32_t offset, std::int32_t length) {
  const ByteWindow window(array, offset, length);
  if (length == 0) return 0;
  const std::int64_t count = orIoException(fileOfStream(thread, stream)->read(thread, window.bytes()));
  return count == 0 ? -1 : static_cast<std::int32_t>(count);
}

void writeByte(Thread& thread, Ref stream, std::int32_t value) {
  const auto low = static_cast<std::byte>(value);
  orIoException(fileOfStream(thread, stream)->writeAll(thread, {&low, 1}));
}

void writeBytes(Thread& thread, Ref stream, Ref array, std::int32_t offset, std::int32_t length) {
  const ByteWindow window(array, offset, length);
  if (length != 0) orIoException(fileOfStream(thread, stream)->writeAll(thread, window.bytes()));
}

std::int64_t streamLength(Thread& thread, Ref stream) {
  return orIoException(fileOfStream(thread, stream)->size(thread));
}

std::int64_t position(Thread& thread, Ref stream) {
  return orIoException(fileOfStream(thread, stream)->seek(thread, 0, os::SeekFrom::Current));
}

void seekStream(Thread& thread, Ref stream, std::int64_t to) {
  orIoException(fileOfStream(thread, stream)->seek(thread, to, os::SeekFrom::Start));
}

std::int64_t skip(Thread& thread, Ref stream, std::int64_t count) {
  const std::int64_t before = position(thread, stream);
  return orIoException(fileOfStream(thread, stream)->seek(thread, count, os::SeekFrom::Current)) - before;
}

std::int32_t availableInStream(Thread& thread, Ref stream) {
  return static_cast<std::int32_t>(std::min<std::int64_t>(fileOfStream(thread, stream)->available(thread), INT32_MAX));
}

bool isRegularFile(Thread& thread, Ref stream) {
  return fileOfStream(thread, stream)->kind(thread) == os::FileKind::Regular;
}

void setLength(Thread& thread, Ref stream, std::int64_t size) {
  orIoException(fileOfStream(thread, stream)->resize(thread, size));
  if (position(thread, stream) > size) seekStream(thread, stream, size);
}

void syncDescriptor(Thread& thread, Ref fileDescriptor) {
  const auto file = OpenFiles::of(thread).find(thread, getField<std::int32_t>(thread, fileDescriptor, "fd"));
  if (!file || systemCall(thread, os::syncAll, file->descriptor()) < 0) {
    throwJava("java.io.SyncFailedException", "sync failed");
  }
}

void closeDescriptor(Thread& thread, Ref fileDescriptor) { OpenFiles::of(thread).close(thread, fileDescriptor); }

/// A descriptor keeps every stream that was made on it, and closes them all together. Plug-ins share the standard ones.
void attachStream(Thread& thread, const NativeCall& call, Ref fileDescriptor) {
  if (!isStandardDescriptor(getField<std::int32_t>(thread, fileDescriptor, "fd")) || hasStreamsToItself(thread)) {
    call.finishInBytecode(thread);
  }
}

/// Closing a Scanner closes System.in, which others may still need.
void closeBufferedInput(Thread& thread, const NativeCall& call, Ref stream) {
  if (hasStreamsToItself(thread) || !StartUp::of(thread).streams.isInitial(stream)) call.finishInBytecode(thread);
}

void closeUnreachable(Thread& thread, std::int32_t descriptor) { OpenFiles::of(thread).close(thread, descriptor); }

}  // namespace

void addFileStreamNatives(NativeTable& natives) {
  natives.addIfNative("java/io/FileDescriptor",
                      {
                          {"getHandle", native<always<std::int64_t{-1}>>},  // only Windows has handles
                          {"getAppend", native<answerNo>},                  // asked only of the standard streams
                          {"sync", native<syncDescriptor>},
                          {"close", native<closeDescriptor>},
                      });
  natives.add("java/io/FileDescriptor", {{"attach", patch<attachStream>}});
  natives.add("java/io/BufferedInputStream", {{"close", patch<closeBufferedInput>}});
  natives.addIfNative("java/io/FileCleanable", {{"cleanupClose", native<closeUnreachable>}});
  natives.addIfNative("java/io/FileInputStream", {
                                                     {"open", native<openInput>},
                                                     {"read", native<readByte>},
                                                     {"readBytes", native<readBytes>},
                                                     {"length", native<streamLength>},
                                                     {"position", native<position>},
                                                     {"skip", native<skip>},
                                                     {"available", native<availableInStream>},
                                                     {"isRegularFile", native<isRegularFile>, since(25)},
                                                 });
  natives.addIfNative("java/io/FileOutputStream", {
                                                      {"open", native<openOutput>},
                                                      {"write", native<writeByte>},
                                                      {"writeBytes", native<writeBytes>},
                                                  });
  natives.addIfNative("java/io/RandomAccessFile", {
                                                      {"open", native<openRandomAccess>},
                                                      {"read", native<readByte>},
                                                      {"readBytes", native<readBytes>},
                                                      {"write", native<writeByte>},
                                                      {"writeBytes", native<writeBytes>},
                                                      {"getFilePointer", native<position>},
                                                      {"seek", native<seekStream>},
                                                      {"length", native<streamLength>},
                                                      {"setLength", native<setLength>},
                                                  });
  // System.out and System.err lead to the host's callbacks, so there is never a terminal.
  natives.addIfNative("java/io/Console", {
                                             {"istty", native<answerNo>, since(21)},
                                             {"ttyStatus", native<always<0>>, upTo(17)},
                                             {"encoding", native<answerNull>, upTo(21)},
                                         });
}

}  // namespace classload::vm
