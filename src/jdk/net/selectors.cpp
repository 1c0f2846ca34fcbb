// epoll, on which selectors, asynchronous channels and the waits of virtual threads rest; and the pipes and event
// counters that wake it up. An event carries Java's number for its descriptor.

#include <cstddef>

#include "jdk/memory/native_memory.hpp"
#include "jdk/net/net_natives.hpp"
#include "os/net/readiness.hpp"

namespace classload::vm {
namespace {

InUse<OpenFile> adoptedFile(Thread& thread, std::int32_t number) {
  InUse<OpenFile> file = OpenFiles::of(thread).find(thread, number);
  if (!file || !file->isAdopted()) orIoException(-EBADF);
  return file;
}

std::int32_t openEventPoll(Thread& thread) {
  return static_cast<std::int32_t>(orIoException(OpenFiles::of(thread).adoptFor(
      thread, ownerOfNewFiles(thread), "a selector", [] { return os::openEventPoll(); })));
}

/// Gives an errno, or 0.
std::int32_t changeInterest(Thread& thread, std::int32_t pollNumber, std::int32_t operation, std::int32_t number,
                            std::int32_t events) {
  const InUse<OpenFile> eventPoll = OpenFiles::of(thread).find(thread, pollNumber);
  const InUse<OpenFile> file = OpenFiles::of(thread).find(thread, number);
  if (!eventPoll || !file) return EBADF;
  return errnoOf(os::changeInterest(eventPoll->descriptor(), operation, file->descriptor(),
                                    {static_cast<std::uint32_t>(events), number}));
}

std::int32_t awaitEvents(Thread& thread, std::int32_t number, std::int64_t address, std::int32_t most,
                         std::int32_t timeout) {
  const InUse<OpenFile> eventPoll = adoptedFile(thread, number);
  const Deadline deadline = afterMilliseconds(timeout);
  const ByteWindow window(thread, address, most * std::int64_t{sizeof(os::ReadyEvent)}, Use::Write);
  while (true) {
    const std::int64_t count =
        orIoException(eventPoll->isClosed()
                          ? -EBADF
                          : os::takeReadyEvents(eventPoll->descriptor(), std::span(window.as<os::ReadyEvent>(), most)));
    window.commit(count * sizeof(os::ReadyEvent));
    if (count != 0 || Clock::now() >= deadline) return static_cast<std::int32_t>(count);
    eventPoll->awaitInput(thread, deadline);
  }
}

/// It is part of a selector, which speaks for it in a StopReport.
std::int32_t openEventCounter(Thread& thread) {
  return static_cast<std::int32_t>(orIoException(
      OpenFiles::of(thread).adoptFor(thread, ownerOfNewFiles(thread), {}, [] { return os::openEventCounter(); })));
}

/// A selector that was closed with its plug-in has nobody to wake.
std::int32_t raiseEventCounter(Thread& thread, std::int32_t number) {
  const InUse<OpenFile> counter = OpenFiles::of(thread).find(thread, number);
  return counter ? static_cast<std::int32_t>(orIoException(os::raiseEventCounter(counter->descriptor()))) : 0;
}

/// The upper half of the result is the end to read from.
std::int64_t openPipe(Thread& thread, bool isBlocking) {
  OpenFiles& files = OpenFiles::of(thread);
  auto pipe = os::openNonBlockingPipe();
  orIoException(pipe.result);
  const auto source =
      static_cast<std::int32_t>(orIoException(files.adopt(thread, std::move(pipe.value[0]), "the source of a Pipe")));
  const SystemResult sink = files.adopt(thread, std::move(pipe.value[1]), "the sink of a Pipe");
  if (sink < 0) files.close(thread, source);
  adoptedFile(thread, static_cast<std::int32_t>(orIoException(sink)))->setBlocking(isBlocking);
  return std::int64_t{source} << 32U | sink;
}

std::int32_t writeOneByte(Thread& thread, std::int32_t number, std::int32_t value) {
  const auto low = static_cast<std::byte>(value);
  const SystemResult count = adoptedFile(thread, number)->writeSome(thread, {&low, 1});
  return count == -EAGAIN ? kIoUnavailable : static_cast<std::int32_t>(orIoException(count));
}

std::int32_t discardBytes(Thread& thread, std::int32_t number, std::span<std::byte> room) {
  const SystemResult count = adoptedFile(thread, number)->readSome(thread, room);
  return count == -EAGAIN ? 0 : static_cast<std::int32_t>(orIoException(count));
}

std::int32_t discardOneByte(Thread& thread, std::int32_t number) {
  std::byte room{};
  return discardBytes(thread, number, {&room, 1});
}

bool discardAllBytes(Thread& thread, std::int32_t number) {
  std::array<std::byte, 64> room{};
  const std::int32_t first = discardBytes(thread, number, room);
  for (std::int32_t count = first; count == std::ssize(room);) count = discardBytes(thread, number, room);
  return first != 0;
}

void configureBlocking(Thread& thread, Ref descriptor, bool isBlocking) {
  OpenFiles::of(thread).fileOf(thread, descriptor)->setBlocking(isBlocking);
}

std::int32_t mostDescriptors(Thread& /*thread*/) {
  return static_cast<std::int32_t>(std::min<std::uint64_t>(os::openFileLimit(), INT32_MAX));
}

}  // namespace

void addSelectorNatives(NativeTable& natives) {
  natives.addIfNative("sun/nio/ch/EPoll",
                      {
                          {"eventSize", native<always<std::int32_t{sizeof(os::ReadyEvent)}>>},
                          {"eventsOffset", native<always<std::int32_t{offsetof(os::ReadyEvent, events)}>>},
                          {"dataOffset", native<always<std::int32_t{offsetof(os::ReadyEvent, label)}>>},
                          {"create", native<openEventPoll>},
                          {"ctl", native<changeInterest>},
                          {"wait(IJII)I", native<awaitEvents>},
                      });
  natives.addIfNative("sun/nio/ch/EventFD",
                      {{"eventfd", native<openEventCounter>}, {"set", native<raiseEventCounter>}});
  natives.addIfNative("sun/nio/ch/IOUtil", {
                                               {"makePipe", native<openPipe>},
                                               {"write1", native<writeOneByte>},
                                               {"drain", native<discardAllBytes>},
                                               {"drain1", native<discardOneByte>},
                                               {"configureBlocking", native<configureBlocking>},
                                               {"fdLimit", native<mostDescriptors>},
                                           });
}

}  // namespace classload::vm
