#include "os/descriptor_io.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

#include "os/paths.hpp"
#include "os/write_signals.hpp"

namespace classload::os {
namespace {

static_assert(kMostIoBuffers == IOV_MAX);

template <class Call>
Result retryingWrite(const Call& call) {
  return withoutWriteSignals([&] { return retrying(call); });
}

}  // namespace

Result readSome(int descriptor, std::span<std::byte> into) {
  return retrying([&] { return ::read(descriptor, into.data(), into.size()); });
}

Result readSomeAt(int descriptor, std::span<std::byte> into, std::int64_t position) {
  return retrying([&] { return ::pread(descriptor, into.data(), into.size(), position); });
}

Result bytesWaiting(int descriptor) {
  int waiting = 0;
  return retrying([&] { return ::ioctl(descriptor, FIONREAD, &waiting) == 0 ? waiting : -1; });
}

Result writeSome(int descriptor, std::span<const std::byte> from) {
  return retryingWrite([&] { return ::write(descriptor, from.data(), from.size()); });
}

Result writeSomeAt(int descriptor, std::span<const std::byte> from, std::int64_t position) {
  return retryingWrite([&] { return ::pwrite(descriptor, from.data(), from.size(), position); });
}

Result resizeFile(int descriptor, std::int64_t size) {
  return retryingWrite([&] { return ::ftruncate(descriptor, size); });
}

bool isSocket(int descriptor) {
  struct stat status {};
  return ::fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

Result sendSome(int socket, std::span<const std::byte> from) {
  return retrying([&] { return ::send(socket, from.data(), from.size(), MSG_NOSIGNAL); });
}

void stopLingering(int socket) {
  linger setting{};
  socklen_t length = sizeof setting;
  // A time of 0 asks for a reset, which takes no waiting.
  if (::getsockopt(socket, SOL_SOCKET, SO_LINGER, &setting, &length) != 0 || setting.l_linger == 0) return;
  setting = {};
  ::setsockopt(socket, SOL_SOCKET, SO_LINGER, &setting, sizeof setting);
}

Result seek(int descriptor, std::int64_t offset, SeekFrom from) {
  return retrying([&] { return ::lseek(descriptor, offset, from == SeekFrom::Start ? SEEK_SET : SEEK_CUR); });
}

Result syncData(int descriptor) {
  return retrying([&] { return ::fdatasync(descriptor); });
}

Result syncAll(int descriptor) {
  return retrying([&] { return ::fsync(descriptor); });
}

Result adviseAccess(int descriptor, std::int64_t position, std::int64_t length, int advice) {
  return -::posix_fadvise(descriptor, position, length, advice);
}

Result lockRange(int descriptor, RangeLock lock, std::int64_t position, std::int64_t length) {
  struct flock range {};
  range.l_type = F_UNLCK;
  if (lock == RangeLock::Shared) range.l_type = F_RDLCK;
  if (lock == RangeLock::Exclusive) range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  range.l_start = position;
  range.l_len = length;
  return retrying([&] { return ::fcntl(descriptor, F_OFD_SETLK, &range); });
}

std::string pathOfDescriptor(int descriptor) {
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  const std::string target = readLink(link).value;
  return target.starts_with('/') ? target : link;
}

}  // namespace classload::os
