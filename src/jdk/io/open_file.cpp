#include "jdk/io/open_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/filesystem/operations.hpp>
#include <system_error>

#include "base/errors.hpp"
#include "jdk/memory/native_memory.hpp"
#include "source/quiet_write.hpp"

namespace classload::vm {
namespace {

constexpr int kSliceMilliseconds = 10;

SystemResult resultOf(std::int64_t returned) { return returned < 0 ? -errno : returned; }

/// A pipe with no reader and a file past RLIMIT_FSIZE give an error, and no signal that would end the host.
SystemResult writingCall(Thread& thread, FunctionRef<std::int64_t()> call) {
  return systemCall(thread, [&] { return withoutWriteSignals(call); });
}

}  // namespace

SystemResult systemCall(Thread& thread, FunctionRef<std::int64_t()> call) {
  const SafeRegion safe(thread);
  SystemResult result = -EINTR;
  while (result == -EINTR) result = resultOf(call());
  return result;
}

void pauseBriefly(Thread& thread) {
  thread.waitUntil(
      &thread, [] { return false; }, Clock::now() + std::chrono::milliseconds(kSliceMilliseconds));
}

std::string describeFailure(SystemResult failure) {
  return std::generic_category().message(static_cast<int>(-failure));
}

std::int64_t orIoException(SystemResult result) {
  if (result < 0) throwJava("java.io.IOException", describeFailure(result));
  return result;
}

OpenFile::OpenFile(int descriptor, std::shared_ptr<const void> ticket)
    : descriptor_(descriptor), mayBlock_(kind() != S_IFREG), ticket_(std::move(ticket)) {}

OpenFile::~OpenFile() {
  if (ticket_) ::close(descriptor_);
}

std::string OpenFile::path() const {
  const std::string link = concat("/proc/self/fd/", descriptor_);
  boost::system::error_code error;
  const std::string target = boost::filesystem::read_symlink(link, error).string();
  return target.starts_with('/') ? target : link;
}

bool OpenFile::awaitReady(Thread& thread, short event) const {
  if (!mayBlock_) return true;
  pollfd request{descriptor_, event, 0};
  if (systemCall(thread, [&] { return ::poll(&request, 1, kSliceMilliseconds); }) != 0) return true;
  thread.checkLimits();
  return false;
}

SystemResult OpenFile::readSome(Thread& thread, std::span<std::byte> into) const {
  if (descriptor_ < 0) return sink_ == nullptr ? 0 : -EBADF;
  if (!awaitReady(thread, POLLIN)) return -EAGAIN;
  const SystemResult count = systemCall(thread, [&] { return ::read(descriptor_, into.data(), into.size()); });
  if (count > 0) chargeForBytes(thread, count);
  return count;
}

SystemResult OpenFile::writeSome(Thread& thread, std::span<const std::byte> from) const {
  chargeForBytes(thread, from.size());
  if (sink_ != nullptr) {
    const SafeRegion safe(thread);
    if (*sink_) (*sink_)({reinterpret_cast<const char*>(from.data()), from.size()});
    return std::ssize(from);
  }
  if (!ticket_) return -EBADF;
  if (!awaitReady(thread, POLLOUT)) return -EAGAIN;
  return writingCall(thread, [&] { return ::write(descriptor_, from.data(), from.size()); });
}

SystemResult OpenFile::writeAt(Thread& thread, std::span<const std::byte> from, std::int64_t position) const {
  chargeForBytes(thread, from.size());
  return writingCall(thread, [&] { return ::pwrite(descriptor_, from.data(), from.size(), position); });
}

SystemResult OpenFile::resize(Thread& thread, std::int64_t size) const {
  return writingCall(thread, [&] { return ::ftruncate(descriptor_, size); });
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

SystemResult OpenFile::seek(std::int64_t offset, int whence) const {
  return descriptor_ < 0 ? -ESPIPE : resultOf(::lseek(descriptor_, offset, whence));
}

SystemResult OpenFile::setLock(Thread& thread, short type, std::int64_t position, std::int64_t length) const {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = position;
  range.l_len = length == INT64_MAX ? 0 : length;
  return systemCall(thread, [&] { return ::fcntl(descriptor_, F_OFD_SETLK, &range); });
}

SystemResult OpenFile::size() const {
  struct stat status {};
  return descriptor_ < 0 || ::fstat(descriptor_, &status) == 0 ? status.st_size : -errno;
}

SystemResult OpenFile::available() const {
  if (kind() == S_IFREG) return std::max<std::int64_t>(size() - seek(0, SEEK_CUR), 0);
  int waiting = 0;
  return ::ioctl(descriptor_, FIONREAD, &waiting) == 0 ? waiting : 0;
}

unsigned OpenFile::kind() const {
  struct stat status {};
  return ::fstat(descriptor_, &status) == 0 ? status.st_mode & S_IFMT : S_IFIFO;
}

}  // namespace classload::vm
