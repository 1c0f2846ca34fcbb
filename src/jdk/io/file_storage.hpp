#pragma once

#include "jdk/io/open_file.hpp"
#include "jdk/memory/native_memory.hpp"

namespace classload::vm {

/// The bytes of a shared mapping. A writable one reads and writes the file at each access, so it is coherent with every
/// other process. A read-only one goes through the PageCache.
class FileStorage final : public BlockStorage {
 public:
  FileStorage(const Thread& thread, const std::shared_ptr<OpenFile>& file, std::int64_t start, bool isCached);

  void read(std::size_t offset, std::span<std::byte> into) const override;
  void write(std::size_t offset, std::span<const std::byte> from) const override;
  bool tryReadCached(std::size_t offset, std::span<std::byte> into) const override;
  void readAndCache(Thread& thread, std::size_t offset, std::span<std::byte> into) const override;
  SystemResult sync() const;

 private:
  std::int64_t positionOf(std::size_t offset) const { return start_ + static_cast<std::int64_t>(offset); }
  bool isWorthCaching(std::span<const std::byte> range) const;

  /// OpenFiles::mappedFiles keeps it open, until it is unmapped or its plug-in ends.
  std::weak_ptr<OpenFile> file_;
  os::FileIdentity identity_;
  std::int64_t start_;
  PageCache& cache_;
  /// Null unless reads go through the cache.
  std::shared_ptr<const PageCache::File> cached_;
};

}  // namespace classload::vm
