#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "os/result.hpp"

// Reading, writing and locking through an open descriptor. Any of these calls may block.
namespace classload::os {

/// The most buffers that one scattered read or write may have.
inline constexpr int kMostIoBuffers = 1024;

enum class SeekFrom : std::uint8_t { Start, Current };
enum class RangeLock : std::uint8_t { None, Shared, Exclusive };

Result readSome(int descriptor, std::span<std::byte> into);
Result readSomeAt(int descriptor, std::span<std::byte> into, std::int64_t position);
/// The bytes that wait in a pipe or a terminal.
Result bytesWaiting(int descriptor);

/// A pipe with no reader and a file past the size limit give an error, and no signal that would end the process.
Result writeSome(int descriptor, std::span<const std::byte> from);
Result writeSomeAt(int descriptor, std::span<const std::byte> from, std::int64_t position);
Result resizeFile(int descriptor, std::int64_t size);

bool isSocket(int descriptor);
/// writeSome() for a socket.
Result sendSome(int socket, std::span<const std::byte> from);
/// Keeps SO_LINGER from making close() wait. The system still sends what is left.
void stopLingering(int socket);

/// Gives the new position.
Result seek(int descriptor, std::int64_t offset, SeekFrom from);
/// Waits until the device has the file's data, or its data and attributes.
Result syncData(int descriptor);
Result syncAll(int descriptor);
/// `advice` is one of posix_fadvise()'s.
Result adviseAccess(int descriptor, std::int64_t position, std::int64_t length, int advice);

/// Never waits for another holder. The lock belongs to the open file, so it holds within the process too.
/// A `length` of 0 reaches to the end of the file, however that grows.
Result lockRange(int descriptor, RangeLock lock, std::int64_t position, std::int64_t length);

/// Where the file is now. For a pipe and the like, a path that leads to the descriptor itself.
std::string pathOfDescriptor(int descriptor);

}  // namespace classload::os
