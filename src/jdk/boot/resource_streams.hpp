#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "heap/heap.hpp"
#include "jdk/boot/once.hpp"
#include "jdk/natives.hpp"
#include "runtime/thread.hpp"
#include "source/file_stream.hpp"

namespace classload::vm {

/// The files behind the InputStreams that Java code has of large resources. Programs often leave such a stream open,
/// so its file is also closed when it is collected. Thread-safe.
class ResourceStreams final : public CollectionParticipant {
 public:
  /// Up to this size a resource is read at once, which is faster than through a stream of our own.
  static constexpr std::uint64_t kSmallResource = 64 << 10;

  struct Reader {
    std::mutex mutex;
    /// Null once it has been read to its end.
    std::unique_ptr<FileStream> file;
    std::uint64_t position = 0;
    /// The loaderId of the plug-in that has opened it, or 0.
    std::uint64_t owner = 0;
    /// The memory that `file` takes at the first read, which then counts as native memory through `reservation`.
    std::atomic<std::size_t> bytesToReserve = 0;
    std::shared_ptr<const void> reservation;
  };

  explicit ResourceStreams(World& world) { world.get<Heap>().addParticipant(*this); }

  /// A java.io.InputStream. If the file is damaged, reading the stream throws IOException.
  Ref newInputStream(Thread& thread, std::unique_ptr<FileStream> file);
  /// Throws IOException if `stream` is closed.
  std::shared_ptr<Reader> readerOf(Ref stream) const;
  void close(Thread& thread, Ref stream);
  void closeAllOf(Thread& thread, std::uint64_t owner);

  void dropUnreached(const Tracer& tracer) override;
  void afterCollection(Mutator& mutator) override;

 private:
  /// Moves those readers to `unreached_`.
  void dropIf(FunctionRef<bool(Ref, const Reader&)> isOver);

  Once streamClass_;
  mutable std::mutex mutex_;
  std::unordered_map<Ref, std::shared_ptr<Reader>> readers_;
  /// A file may keep the host's memory alive, and host code cannot run during a collection.
  std::vector<std::shared_ptr<Reader>> unreached_;
};

void addResourceStreamNatives(NativeTable& natives);

}  // namespace classload::vm
