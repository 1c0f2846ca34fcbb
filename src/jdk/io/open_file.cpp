#include "jdk/io/open_file.hpp"

#include <algorithm>
#include <system_error>

#include "base/errors.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/memory/native_memory.hpp"
#include "model/plugin_state.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

constexpr std::chrono::milliseconds kTimeBetweenAttempts{10};

os::FileKind kindOfDescriptor(int descriptor) {
  const os::Answer<os::FileAttributes> attributes = os::attributesOf(descriptor);
  return attributes.succeeded() ? attributes.value.kind() : os::FileKind::Pipe;
}

}  // namespace

void pauseBriefly(Thread& thread) {
  thread.waitForDescriptor(
      {}, nullptr, [] { return false; }, Clock::now() + kTimeBetweenAttempts);
}

bool hasInterruptStatus(Thread& thread) {
  return thread.object != nullptr && getField<bool>(thread, thread.object, "interrupted");
}

std::string describeFailure(SystemResult failure) {
  return std::generic_category().message(static_cast<int>(-failure));
}

std::int64_t orIoException(SystemResult result) {
  if (result < 0) throwJava("java.io.IOException", describeFailure(result));
  return result;
}

OpenFile::OpenFile(os::Descriptor descriptor, std::shared_ptr<const void> ticket)
    : descriptor_(descriptor.get()), ticket_(std::move(ticket)), owned_(std::move(descriptor)) {
  const os::FileAttributes attributes = os::attributesOf(descriptor_).value;
  identity_ = {attributes.device, attributes.inode};
  mayBlock_ = attributes.kind() != os::FileKind::Regular;
}

OpenFile::OpenFile(os::Descriptor descriptor, std::shared_ptr<const void> ticket, std::string description,
                   PluginState* owner)
    : descriptor_(descriptor.get()),
      isAdopted_(true),
      isSocket_(os::isSocket(descriptor_)),
      description_(std::move(description)),
      owner_(owner),
      ticket_(std::move(ticket)),
      owned_(std::move(descriptor)) {}

OpenFile::~OpenFile() {
  if (isSocket_) os::stopLingering(descriptor_);
}

bool OpenFile::markClosed(Thread& thread) {
  if (closed_.exchange(true)) return false;
  thread.wakeAll(this);
  return true;
}

std::string OpenFile::path(Thread& thread) const { return systemCall(thread, os::pathOfDescriptor, descriptor_); }

bool OpenFile::await(Thread& thread, bool wantsInput, bool wantsOutput, Deadline deadline) const {
  if (!mayBlock_ || descriptor_ < 0) return true;
  return thread.waitForDescriptor(
      {descriptor_, wantsInput, wantsOutput}, this, [&] { return isClosed(); }, deadline);
}

void OpenFile::failIfAskedToEnd(Thread& thread) const {
  if (owner_ == nullptr || !owner_->isEndingThreads || !hasInterruptStatus(thread)) return;
  const std::lock_guard lock(failedMutex_);
  if (std::ranges::count(failedThreads_, std::int64_t{thread.id()}) != 0) return;
  failedThreads_.push_back(thread.id());
  throwJava(isSocket_ ? "java.net.SocketException" : "java.io.IOException", "the plug-in is being stopped");
}

SystemResult OpenFile::readSome(Thread& thread, std::span<std::byte> into) const {
  if (output_ != nullptr) return -EBADF;
  if (descriptor_ < 0) {
    refuseSilently(thread, "reading System.in needs the permission \"standardInput\"");
    return 0;
  }
  // The host's standard input may block, and a FIFO that has had no writer yet would seem to be at its end.
  if (mayBlock_ && !isAdopted_ && !os::isReady({.descriptor = descriptor_, .wantsInput = true})) return -EAGAIN;
  const SystemResult count = systemCall(thread, os::readSome, descriptor_, into);
  if (count > 0) chargeForBytes(thread, count);
  return count;
}

SystemResult OpenFile::writeSome(Thread& thread, std::span<const std::byte> from) const {
  chargeForBytes(thread, from.size());
  if (output_ != nullptr) return output_->write(thread, isError_, from);
  if (!ticket_) return -EBADF;
  return afterChange(thread, systemCall(thread, isSocket_ ? os::sendSome : os::writeSome, descriptor_, from));
}

SystemResult OpenFile::writeAt(Thread& thread, std::span<const std::byte> from, std::int64_t position) const {
  chargeForBytes(thread, from.size());
  return afterChange(thread, systemCall(thread, os::writeSomeAt, descriptor_, from, position));
}

SystemResult OpenFile::resize(Thread& thread, std::int64_t size) const {
  return afterChange(thread, systemCall(thread, os::resizeFile, descriptor_, size));
}

SystemResult OpenFile::afterChange(const Thread& thread, SystemResult result) const {
  if (!mayBlock_) noteFileChanged(thread, identity_);
  return result;
}

SystemResult OpenFile::read(Thread& thread, std::span<std::byte> into) const {
  while (!closed_.load()) {
    const SystemResult count = readSome(thread, into);
    if (count != -EAGAIN) return count;
    failIfAskedToEnd(thread);
    awaitInput(thread);
  }
  return isAdopted_ ? 0 : -EBADF;  // Process.destroy() closes a child's pipes under their readers
}

SystemResult OpenFile::writeAll(Thread& thread, std::span<const std::byte> from) const {
  for (std::span<const std::byte> rest = from; !rest.empty();) {
    const SystemResult count = closed_.load() ? -EBADF : writeSome(thread, rest);
    if (count < 0 && count != -EAGAIN) return count;
    if (count > 0) rest = rest.subspan(count);
    if (count != -EAGAIN) continue;
    failIfAskedToEnd(thread);
    awaitOutput(thread);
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
