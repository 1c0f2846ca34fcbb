#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace classload {

/// Limits on the resources that Java code uses: all of a Runtime's code, a Plugin's, or the calls in a CallScope. For a
/// Runtime, zero selects the default, which is "no limit" unless the field says otherwise.
struct Limits {
  /// The size of all objects together; beyond it, Java code gets OutOfMemoryError. The default is HotSpot's: a quarter
  /// of the machine's or the container's memory, or up to half of it if there is less than 500 MiB.
  std::size_t heapBytes = 0;
  /// The size of each thread's Java stack; beyond it, Java code gets StackOverflowError. The default is 1 MiB.
  std::size_t stackBytes = 0;
  /// How many threads that Java code started may run at once. Starting one more throws OutOfMemoryError.
  std::size_t threads = 0;
  /// The approximate number of instructions for each outermost call from the host; beyond it, the call throws
  /// LimitExceeded. On a thread that Java code started, this limit and `callTime` restart each time that it has been
  /// idle. Waiting for a lock is not being idle.
  std::uint64_t instructions = 0;
  /// The wall time for each outermost call from the host, including waits; beyond it, the call throws LimitExceeded.
  std::chrono::nanoseconds callTime{};
  /// The memory that loaded classes take, apart from the JDK's. Beyond it, defining a class throws OutOfMemoryError.
  /// The default is a quarter of the machine's or the container's memory.
  std::size_t classBytes = 0;
  /// How many files Java code may have open at once. Opening one more throws IOException. Java code never gets more
  /// than three quarters of the process's descriptors.
  std::size_t openFiles = 0;
  /// How much Java code may write to System.out and System.err, in all. Beyond it, writes fail as on a full disk.
  std::uint64_t outputBytes = 0;
};

}  // namespace classload
