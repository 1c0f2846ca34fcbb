#include "os/mapped_file.hpp"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace classload::os {

MappedFile::MappedFile(int descriptor, std::size_t size)
    : start_(static_cast<std::uint8_t*>(::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0))), size_(size) {
  if (start_ == MAP_FAILED)
    throw std::system_error(errno, std::generic_category());  // NOLINT(performance-no-int-to-ptr)
}

MappedFile::~MappedFile() { ::munmap(start_, size_); }

std::int64_t MappedFile::copy(std::size_t offset, std::span<std::uint8_t> buffer) const {
  if (offset >= size_) return 0;
  // The kernel makes the copy: our own would raise SIGBUS if the file has been cut short.
  const iovec from{start_ + offset, std::min(buffer.size(), size_ - offset)};
  const iovec to{buffer.data(), from.iov_len};
  return ::process_vm_readv(::getpid(), &to, 1, &from, 1, 0);
}

}  // namespace classload::os
