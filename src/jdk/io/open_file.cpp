#include "jdk/io/open_file.hpp"

#include <system_error>

#include "base/errors.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/memory/native_memory.hpp"

namespace classload::vm {
namespace {

constexpr std::chrono::milliseconds kSlice{10};

os::FileKind kindOfDescriptor(int descriptor) {
  const os::Answer<os::FileAttributes> attributes = os::attributesOf(descriptor);
  return attributes.succeeded() ? attributes.value.kind() : os::FileKind::Pipe;
}

}  // namespace

void pauseBriefly(Thread& thread) {
  thread.waitUntil(
      &thread, [] { return false; }, Clock::now() + kSlice);
}

std::string describeFailure(SystemResult failure) {
  return std::generic_category().message(static_cast<int>(-failure));
}

std::int64_t orIoException(SystemResult result) {
  if (result < 0) throwJava("java.io.IOException", describeFailure(result));
  return result;
}

OpenFile::OpenFile(os::Descriptor descriptor, std::shared_ptr<const void> ticket)
    : descriptor_(descriptor.get()),
      mayBlock_(kindOfDescriptor(descriptor_) != os::FileKind::Regular),
      ticket_(std::move(ticket)),
      owned_(std::move(descriptor)) {}

std::string OpenFile::path(Thread& thread) const { return systemCall(thread, os::pathOfDescriptor, descriptor_); }

bool OpenFile::awaitReady(Thread& thread, os::Readiness wanted) const {
  if (!mayBlock_ || systemCall(thread, os::awaitReady, descriptor_, wanted, kSlice)) return true;
  thread.checkLimits();
  return false;
}

SystemResult OpenFile::readSome(Thread& thread, std::span<std::byte> into) const {
  if (output_ != nullptr) return -EBADF;
  if (descriptor_ < 0) {
    refuseSilently(thread, "reading System.in needs the permission \"standardInput\"");
    return 0;
  }
  if (!awaitReady(thread, os::Readiness::Readable)) return -EAGAIN;
  const SystemResult count = systemCall(thread, os::readSome, descriptor_, into);
  if (count > 0) chargeForBytes(thread, count);
  return count;
}

SystemResult OpenFile::writeSome(Thread& thread, std::span<const std::byte> from) const {
  chargeForBytes(thread, from.size());
  if (output_ != nullptr) return output_->write(thread, isError_, from);
  if (!ticket_) return -EBADF;
  if (!awaitReady(thread, os::Readiness::Writable)) return -EAGAIN;
  return systemCall(thread, os::writeSome, descriptor_, from);
}

SystemResult OpenFile::writeAt(Thread& thread, std::span<const std::byte> from, std::int64_t position) const {
  chargeForBytes(thread, from.size());
  return systemCall(thread, os::writeSomeAt, descriptor_, from, position);
}

SystemResult OpenFile::resize(Thread& thread, std::int64_t size) const {
  return systemCall(thread, os::resizeFile, descriptor_, size);
}

SystemResult OpenFile::read(Thread& thread, std::span<std::byte> into) const {
  while (!closed_.load()) {
    const SystemResult count = readSome(thread, into);
    if (count != -EAGAIN) return count;
  }
  return -EBADF;
}

SystemResult OpenFile::writeAll(Thread& thread, std::span<const std::byte> from) const {
  for (std::span<const std::byte> rest = from; !rest.empty();) {
    const SystemResult count = closed_.load() ? -EBADF : writeSome(thread, rest);
    if (count < 0 && count != -EAGAIN) return count;
    if (count > 0) rest = rest.subspan(count);
  }
  return std::ssize(from);
}

SystemResult OpenFile::seek(Thread& thread, std::int64_t offset, os::SeekFrom from) const {
  return descriptor_ < 0 ? -ESPIPE : systemCall(thread, os::seek, descriptor_, offset, from);
}

SystemResult OpenFile::setLock(Thread& thread, os::RangeLock lock, std::int64_t position, std::int64_t length) const {
  return systemCall(thread, os::lockRange, descriptor_, lock, position, length == INT64_MAX ? 0 : length);
}

SystemResult OpenFile::size(Thread& thread) const {
  if (descriptor_ < 0) return 0;
  const auto attributes = systemCall(thread, [&] { return os::attributesOf(descriptor_); });
  return attributes.succeeded() ? attributes.value.size : attributes.result;
}

SystemResult OpenFile::available(Thread& thread) const {
  const SystemResult count = kind(thread) == os::FileKind::Regular
                                 ? size(thread) - seek(thread, 0, os::SeekFrom::Current)
                                 : systemCall(thread, os::bytesWaiting, descriptor_);
  return std::max<std::int64_t>(count, 0);
}

os::FileKind OpenFile::kind(Thread& thread) const { return systemCall(thread, kindOfDescriptor, descriptor_); }

}  // namespace classload::vm
