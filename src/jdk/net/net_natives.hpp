#pragma once

#include "jdk/io/file_channels.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "os/net/ip_address.hpp"

// What the natives of jdk/net share.
namespace classload::vm {

void addSocketNatives(NativeTable& natives);
void addSocketOptionNatives(NativeTable& natives);
void addDatagramNatives(NativeTable& natives);
void addSelectorNatives(NativeTable& natives);
void addLookUpNatives(NativeTable& natives);
void addInterfaceNatives(NativeTable& natives);
void addSharedServicePatches(NativeTable& natives);

/// These throw SocketException if the descriptor is closed.
InUse<OpenFile> socketNumbered(Thread& thread, std::int32_t number);
InUse<OpenFile> socketOf(Thread& thread, Ref fileDescriptor);

/// Returns `result`, or throws the kind of SocketException that the JDK has for that failure.
std::int32_t orSocketException(SystemResult result);
/// The same with a plain SocketException.
std::int32_t orPlainSocketException(SystemResult result);

/// kNever for a negative time.
Deadline afterMilliseconds(std::int64_t time);

/// Of a byte[] of 4 or 16 bytes.
os::IpAddress ipAddressOfBytes(Ref bytes);
os::IpAddress ipAddressOf(Thread& thread, Ref inetAddress);
/// `hostName` may be null.
Ref newInetAddress(Thread& thread, const os::IpAddress& address, Ref hostName = nullptr);

inline bool usesVersion6(Thread& thread) { return Network::of(thread).usesVersion6(thread); }
inline NetworkGuard& networkGuard(const Thread& thread) { return Network::of(thread).guard; }

}  // namespace classload::vm
