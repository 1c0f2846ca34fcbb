// Channels: reading and writing files, pipes and stream sockets; positions and locks.
//
// The JDK wakes a blocked thread with a signal when its channel closes. Here that is a wake-up of the thread. The call
// then returns "interrupted", upon which the JDK looks at the channel and calls again.

#include "jdk/io/file_channels.hpp"

#include "base/errors.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/memory/native_memory.hpp"
#include "runtime/fields.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

// sun.nio.ch.IOStatus
constexpr std::int64_t kUnsupported = -4;
// sun.nio.ch.FileDispatcher
constexpr std::int32_t kNoLock = -1;
constexpr std::int32_t kLocked = 0;
constexpr std::int32_t kLockInterrupted = 2;

InUse<OpenFile> fileOf(Thread& thread, Ref descriptor) { return OpenFiles::of(thread).fileOf(thread, descriptor); }

std::int32_t statusOf(SystemResult count) {
  return count == -EAGAIN ? kIoInterrupted : static_cast<std::int32_t>(orIoException(count));
}

std::int32_t finishRead(const ByteWindow& window, SystemResult count) {
  if (count > 0) window.commit(count);
  return count == 0 ? kIoEndOfFile : statusOf(count);
}

/// Never waits.
std::int32_t readNow(Thread& thread, const OpenFile& file, IoPiece into) {
  if (file.isAdopted() && file.isClosed()) return kIoEndOfFile;
  const ByteWindow window(thread, into.address, into.length, Use::Write);
  const SystemResult count = file.readSome(thread, window.bytes());
  if (count == -ECONNRESET && file.isSocket()) throwJava("sun.net.ConnectionResetException", "Connection reset");
  return count == -EAGAIN && file.isAdopted() ? kIoUnavailable : finishRead(window, count);
}

/// The JDK itself waits for a socket or a Pipe. No wait holds a ByteWindow, which would keep a loan from ending.
std::int32_t readHere(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t length) {
  const InUse<OpenFile> file = fileOf(thread, descriptor);
  const std::int32_t count = readNow(thread, *file.get(), {address, length});
  if (count == kIoInterrupted) file->awaitInput(thread);
  return count;
}

std::int64_t readScattered(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t count) {
  const InUse<OpenFile> file = fileOf(thread, descriptor);
  std::int64_t total = 0;
  for (const IoPiece& piece : ioPiecesAt(thread, address, count)) {
    // An error that follows some data belongs to the next call.
    if (total != 0 && file->isSocket() && file->available(thread) == 0) break;
    const std::int32_t done = readNow(thread, *file.get(), piece);
    if (done == kIoInterrupted && total == 0) file->awaitInput(thread);
    if (done < 0) return total == 0 ? done : total;
    total += done;
    if (done < piece.length) break;
  }
  return total;
}

std::int32_t readAt(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t length, std::int64_t position) {
  const ByteWindow window(thread, address, length, Use::Write);
  const InUse<OpenFile> file = fileOf(thread, descriptor);
  chargeForBytes(thread, length);
  return finishRead(window, systemCall(thread, os::readSomeAt, file->descriptor(), window.bytes(), position));
}

/// The host's function for output gets copies. It may block, or end the loan of the very memory that is being written.
std::int32_t writeCopies(Thread& thread, const OpenFile& file, std::int64_t address, std::int32_t length) {
  constexpr std::int32_t kPieceBytes = 1 << 16;
  std::vector<std::byte> piece;
  for (std::int32_t done = 0; done < length;) {
    {
      const ByteWindow window(thread, address + done, std::min(length - done, kPieceBytes), Use::Read);
      piece.assign(window.bytes().begin(), window.bytes().end());
    }
    const SystemResult count = file.writeSome(thread, piece);
    if (count <= 0) return done != 0 ? done : statusOf(count);
    done += static_cast<std::int32_t>(count);
  }
  return length;
}

/// `writeFrom` writes some bytes from an offset on. A socket or a Pipe in blocking mode has to take them all.
std::int32_t writeInMode(Thread& thread, const OpenFile& file, std::int32_t length,
                         FunctionRef<SystemResult(std::int32_t)> writeFrom) {
  if (!file.isAdopted()) {
    const SystemResult count = writeFrom(0);
    if (count == -EAGAIN) file.awaitOutput(thread);
    return statusOf(count);
  }
  for (std::int32_t done = 0;;) {
    const SystemResult count = file.isClosed() ? -EPIPE : writeFrom(done);
    if (count < 0 && count != -EAGAIN) return done != 0 ? done : statusOf(count);
    if (count > 0) done += static_cast<std::int32_t>(count);
    if (done == length) return done;
    if (!file.isBlocking()) return done != 0 ? done : kIoUnavailable;
    file.failIfAskedToEnd(thread);
    file.awaitOutput(thread);
  }
}

std::int32_t writeHere(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t length) {
  const InUse<OpenFile> file = fileOf(thread, descriptor);
  if (file->descriptor() < 0) return writeCopies(thread, *file.get(), address, length);
  return writeInMode(thread, *file.get(), length, [&](std::int32_t offset) {
    const ByteWindow window(thread, address + offset, length - offset, Use::Read);
    return file->writeSome(thread, window.bytes());
  });
}

std::int32_t writeAt(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t length, std::int64_t position) {
  const ByteWindow window(thread, address, length, Use::Read);
  return statusOf(fileOf(thread, descriptor)->writeAt(thread, window.bytes(), position));
}

std::int64_t writeGathered(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t count) {
  constexpr std::int64_t kMostBytesJoined = 1 << 17;
  const std::vector<IoPiece> pieces = ioPiecesAt(thread, address, count);
  const InUse<OpenFile> file = fileOf(thread, descriptor);
  // Small pieces that went out one by one would each wait for the peer's acknowledgement.
  if (file->isSocket() && totalLengthOf(pieces) <= kMostBytesJoined) {
    const std::vector<std::byte> joined = gatherPieces(thread, pieces);
    return writeInMode(thread, *file.get(), static_cast<std::int32_t>(joined.size()),
                       [&](std::int32_t offset) { return file->writeSome(thread, std::span(joined).subspan(offset)); });
  }
  std::int64_t total = 0;
  for (const auto& [start, length] : pieces) {
    const std::int32_t done = writeHere(thread, descriptor, start, static_cast<std::int32_t>(length));
    if (done < 0) return total == 0 ? done : total;
    total += done;
    if (done < length) break;
  }
  return total;
}

std::int32_t force(Thread& thread, Ref descriptor, bool metadataToo) {
  const InUse<OpenFile> file = fileOf(thread, descriptor);
  return statusOf(systemCall(thread, metadataToo ? os::syncAll : os::syncData, file->descriptor()));
}

std::int64_t seek(Thread& thread, Ref descriptor, std::int64_t to) {
  const os::SeekFrom from = to < 0 ? os::SeekFrom::Current : os::SeekFrom::Start;
  return orIoException(fileOf(thread, descriptor)->seek(thread, std::max<std::int64_t>(to, 0), from));
}

std::int32_t truncateFile(Thread& thread, Ref descriptor, std::int64_t size) {
  return statusOf(fileOf(thread, descriptor)->resize(thread, size));
}

std::int64_t size(Thread& thread, Ref descriptor) { return orIoException(fileOf(thread, descriptor)->size(thread)); }

std::int32_t available(Thread& thread, Ref descriptor) {
  return static_cast<std::int32_t>(std::min<std::int64_t>(fileOf(thread, descriptor)->available(thread), INT32_MAX));
}

bool isOther(Thread& thread, Ref descriptor) {
  const os::FileKind kind = fileOf(thread, descriptor)->kind(thread);
  return kind != os::FileKind::Regular && kind != os::FileKind::Folder;
}

std::int32_t lock(Thread& thread, Ref descriptor, bool blocking, std::int64_t position, std::int64_t length,
                  bool shared) {
  const SystemResult result =
      fileOf(thread, descriptor)
          ->setLock(thread, shared ? os::RangeLock::Shared : os::RangeLock::Exclusive, position, length);
  if (result != -EAGAIN && result != -EACCES) {
    orIoException(result);
    return kLocked;
  }
  if (!blocking) return kNoLock;
  pauseBriefly(thread);
  return kLockInterrupted;
}

void unlock(Thread& thread, Ref descriptor, std::int64_t position, std::int64_t length) {
  orIoException(fileOf(thread, descriptor)->setLock(thread, os::RangeLock::None, position, length));
}

void closeNumber(Thread& thread, std::int32_t descriptor) { OpenFiles::of(thread).close(thread, descriptor); }

std::int32_t numberOf(Thread& thread, Ref descriptor) { return getField<std::int32_t>(thread, descriptor, "fd"); }

void closeChannel(Thread& thread, Ref descriptor) { closeNumber(thread, numberOf(thread, descriptor)); }

void setNumber(Thread& /*thread*/, Ref descriptor, std::int32_t number) { setField(descriptor, "fd", number); }

std::int64_t currentThread(Thread& thread) { return std::int64_t{thread.id()} + 1; }

void signalThread(Thread& thread, std::int64_t target) {
  thread.world().get<Threads>().forEach([&](Thread& other) {
    if (currentThread(other) == target) other.wake();
  });
}

/// Ends the waits of other threads. The last of them closes the descriptor.
void prepareToClose(Thread& thread, Ref descriptor) {
  if (const auto file = OpenFiles::of(thread).find(thread, numberOf(thread, descriptor))) file->markClosed(thread);
}

os::FileAttributes identityOf(Thread& thread, Ref descriptor) {
  const InUse<OpenFile> file = fileOf(thread, descriptor);
  const auto found = systemCall(thread, [&] { return os::attributesOf(file->descriptor()); });
  orIoException(found.result);
  return found.value;
}

/// Until 21 this fills a FileKey; later, an array. Both methods have the same shape.
void fillFileKey(Thread& thread, Ref first, Ref second) {
  const bool fillsArray = second->type().isArray();
  const os::FileAttributes status = identityOf(thread, fillsArray ? first : second);
  if (fillsArray) {
    storeElement<std::uint64_t>(second, 0, status.device);
    storeElement<std::uint64_t>(second, 1, status.inode);
  } else {
    setField<std::uint64_t>(first, "st_dev", status.device);
    setField<std::uint64_t>(first, "st_ino", status.inode);
  }
}

/// What FileDispatcherImpl has on JDK 17, and its new superclass later.
void addDispatcher(NativeTable& natives, std::string_view className, Versions versions) {
  natives.addIfNative(className, {
                                     {"read", native<readHere>, versions},
                                     {"pread", native<readAt>, versions},
                                     {"readv", native<readScattered>, versions},
                                     {"write", native<writeHere>, versions},
                                     {"pwrite", native<writeAt>, versions},
                                     {"writev", native<writeGathered>, versions},
                                     {"force", native<force>, versions},
                                     {"seek", native<seek>, versions},
                                     {"truncate", native<truncateFile>, versions},
                                     {"size", native<size>, versions},
                                     {"lock", native<lock>, versions},
                                     {"release", native<unlock>, versions},
                                     {"closeIntFD", native<closeNumber>, versions},
                                     {"setDirect", native<always<-1>>, versions},
                                 });
}

}  // namespace

std::vector<IoPiece> ioPiecesAt(Thread& thread, std::int64_t address, std::int32_t count) {
  const ByteWindow window(thread, address, count * std::int64_t{sizeof(IoPiece)}, Use::Read);
  return {window.as<const IoPiece>(), window.as<const IoPiece>() + count};
}

std::int64_t totalLengthOf(const std::vector<IoPiece>& pieces) {
  std::int64_t total = 0;
  for (const IoPiece& piece : pieces) total += piece.length;
  return total;
}

std::vector<std::byte> gatherPieces(Thread& thread, const std::vector<IoPiece>& pieces) {
  std::vector<std::byte> joined;
  for (const IoPiece& piece : pieces) {
    const ByteWindow window(thread, piece.address, piece.length, Use::Read);
    joined.insert(joined.end(), window.bytes().begin(), window.bytes().end());
  }
  return joined;
}

void addChannelNatives(NativeTable& natives) {
  addDispatcher(natives, "sun/nio/ch/FileDispatcherImpl", upTo(17));
  addDispatcher(natives, "sun/nio/ch/UnixFileDispatcherImpl", since(21));
  natives.addIfNative("sun/nio/ch/FileDispatcherImpl",
                      {
                          {"init", native<nothingToDo>},
                          {"close", native<closeChannel>, upTo(17)},
                          {"preClose", native<prepareToClose>, upTo(17)},
                          {"canTransferToFromOverlappedMap", native<always<true>>, upTo(17)},
                          // The JDK then copies by itself.
                          {"transferTo", native<always<kUnsupported>>, since(21)},
                          {"transferFrom", native<always<kUnsupported>>, since(21)},
                      });
  // No tested JDK has the first two. They are kept for JDK 20, in which this class is new.
  natives.addIfNative("sun/nio/ch/UnixFileDispatcherImpl", {
                                                               {"init", native<nothingToDo>, only(20)},
                                                               {"close", native<closeChannel>, only(20)},
                                                               {"available", native<available>, since(25)},
                                                               {"isOther", native<isOther>, since(25)},
                                                           });
  natives.addIfNative("sun/nio/ch/UnixDispatcher", {{"init", native<nothingToDo>, since(21)},
                                                    {"close", native<closeChannel>, since(21)},
                                                    {"preClose", native<prepareToClose>, since(21)}});
  natives.addIfNative("sun/nio/ch/SocketDispatcher", {{"read", native<readHere>},
                                                      {"readv", native<readScattered>},
                                                      {"write", native<writeHere>, since(21)},
                                                      {"writev", native<writeGathered>, since(21)}});
  natives.addIfNative("sun/nio/ch/FileChannelImpl", {
                                                        {"transferTo", native<always<kUnsupported>>, upTo(17)},
                                                        {"maxDirectTransferSize", native<always<INT32_MAX>>, upTo(17)},
                                                    });
  natives.addIfNative("sun/nio/ch/IOUtil", {
                                               {"iovMax", native<always<os::kMostIoBuffers>>},
                                               {"writevMax", native<always<std::int64_t{INT32_MAX}>>, since(21)},
                                               {"fdVal", native<numberOf>},
                                               {"setfdVal", native<setNumber>},
                                           });
  natives.addIfNative("sun/nio/ch/NativeThread",
                      {
                          {"init", native<nothingToDo>},
                          {"current", native<currentThread>},
                          {"signal", native<signalThread>},
                          {"supportPendingSignals", native<answerNo>, since(25).orBackported()},
                      });
  natives.addIfNative("sun/nio/ch/FileKey", {{"init", native<fillFileKey>}});
}

}  // namespace classload::vm
