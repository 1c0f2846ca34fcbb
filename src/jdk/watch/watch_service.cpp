// Each WatchService has a thread that waits for inotify's events, and for a byte in a pipe that announces a request.

#include "jdk/watch/watch_service.hpp"

#include <algorithm>

#include "jdk/io/unix_calls.hpp"
#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "jdk/memory/native_memory.hpp"
#include "os/inotify.hpp"
#include "os/net/readiness.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

/// What the threads of all WatchServices wait on for requests.
const void* requestKey(const Thread& thread) { return &OpenFiles::of(thread); }

std::int32_t eventSize(Thread& /*thread*/) { return os::kInotifyEventBytes; }

Ref eventOffsets(Thread& thread) {
  Ref array = newPrimitiveArray(thread, 'I', os::kInotifyEventOffsets.size());
  std::ranges::copy(os::kInotifyEventOffsets, array->elements<std::int32_t>().begin());
  return array;
}

std::int32_t openInotify(Thread& thread) {
  const SystemResult opened =
      OpenFiles::of(thread).adoptFor(thread, ownerOfNewFiles(thread), {}, [] { return os::openInotify(); });
  return static_cast<std::int32_t>(orUnixException(thread, opened));
}

/// The JDK only writes to the second of its pair of sockets and reads from the first, so a pipe will do.
void openRequestPipe(Thread& thread, Ref pair) {
  const std::span<std::int32_t> ends = requireNonNull(pair)->elements<std::int32_t>();
  if (ends.size() != 2) orUnixException(thread, -EINVAL);
  std::array<os::Descriptor, 2> pipe = unixCall(thread, os::openNonBlockingPipe);
  OpenFiles& files = OpenFiles::of(thread);
  ends[0] = static_cast<std::int32_t>(orUnixException(thread, files.adopt(thread, std::move(pipe[0]), {})));
  const SystemResult writing = files.adopt(thread, std::move(pipe[1]), {});
  if (writing < 0) files.close(thread, ends[0]);
  ends[1] = static_cast<std::int32_t>(orUnixException(thread, writing));
}

/// The service's thread adds the watch, but it is the caller who needs the permission and is to get the exception.
Slot registerFolder(Thread& thread, const NativeCall& call, Ref /*service*/, Ref folder) {
  Ref absolute = callVirtual<Ref>(thread, requireNonNull(folder), "toAbsolutePath", "()Ljava/nio/file/Path;");
  const std::string path = toUtf8(callVirtual<Ref>(thread, absolute, "toString", "()Ljava/lang/String;"));
  OpenFiles::of(thread).guard().require(thread, path, FileUse::Read);
  return call.finishInBytecode(thread);
}

std::int32_t addWatch(Thread& thread, std::int32_t inotify, std::int64_t pathAddress, std::int32_t mask) {
  const std::string path = nativeString(thread, pathAddress);
  if (!OpenFiles::of(thread).guard().reveals(thread, path, FileUse::Read)) orUnixException(thread, -EACCES);
  return static_cast<std::int32_t>(unixCall(thread, os::addInotifyWatch, unixFile(thread, inotify)->descriptor(), path,
                                            static_cast<std::uint32_t>(mask)));
}

void removeWatch(Thread& thread, std::int32_t inotify, std::int32_t watch) {
  unixCall(thread, os::removeInotifyWatch, unixFile(thread, inotify)->descriptor(), watch);
}

/// Returns how many of the two can be read.
std::int32_t awaitEventOrRequest(Thread& thread, std::int32_t inotify, std::int32_t requests) {
  const InUse<OpenFile> events = unixFile(thread, inotify);
  const InUse<OpenFile> pipe = unixFile(thread, requests);
  const auto hasRequest = [&] { return os::isReady({pipe->descriptor(), true}); };
  const os::DescriptorWatch watch{events->descriptor(), true};
  while (!thread.waitForDescriptor(watch, requestKey(thread), hasRequest) && !hasRequest()) {
  }
  return (os::isReady(watch) ? 1 : 0) + (hasRequest() ? 1 : 0);
}

std::int32_t readWithoutWaiting(Thread& thread, std::int32_t descriptor, std::int64_t address, std::int32_t length) {
  const ByteWindow window(thread, address, length, Use::Write);
  const std::int64_t count = unixCall(thread, os::readSome, unixFile(thread, descriptor)->descriptor(), window.bytes());
  window.commit(count);
  return static_cast<std::int32_t>(count);
}

/// The bytecode would only write to the pipe, but a thread can wait on just one descriptor.
void announceRequest(Thread& thread, Ref poller) {
  const std::int32_t descriptor = getField(thread, poller, "socketpair")->elements<std::int32_t>()[1];
  const InUse<OpenFile> pipe = OpenFiles::of(thread).find(thread, descriptor);
  constexpr std::array<std::byte, 1> kAnyByte{};
  orIoException(pipe ? systemCall(thread, os::writeSome, pipe->descriptor(), kAnyByte) : -EBADF);
  thread.wakeAll(requestKey(thread));
}

}  // namespace

void addWatchServiceNatives(NativeTable& natives) {
  natives.add("sun/nio/fs/LinuxWatchService", {
                                                  {"eventSize", native<eventSize>},
                                                  {"eventOffsets", native<eventOffsets>},
                                                  {"inotifyInit", native<openInotify>},
                                                  {"socketpair", native<openRequestPipe>},
                                                  {"configureBlocking", native<nothingToDo>},
                                                  {"register", patch<registerFolder>},
                                                  {"inotifyAddWatch", native<addWatch>},
                                                  {"inotifyRmWatch", native<removeWatch>},
                                                  {"poll", native<awaitEventOrRequest>},
                                              });
  natives.add("sun/nio/fs/LinuxWatchService$Poller", {{"wakeup", patch<announceRequest>}});
  natives.addIfNative(kUnixDispatcher, {{"read", native<readWithoutWaiting>}});
}

Ref watchServiceOf(Thread& thread, Ref threadObject) {
  Ref task = Jdk::of(thread).version() < 21 ? getField(thread, threadObject, "target")
                                            : getField(thread, settingsOf(thread, threadObject), "task");
  const bool isPoller =
      task != nullptr && task->type().isJdkCode && task->type().name == "sun/nio/fs/LinuxWatchService$Poller";
  return isPoller ? getField(thread, task, "watcher") : nullptr;
}

}  // namespace classload::vm
