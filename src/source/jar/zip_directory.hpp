#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/name_table.hpp"
#include "source/jar/zip_storage.hpp"

namespace classload::vm {

/// What a zip's directory says of one entry.
struct ZipEntryInfo {
  static constexpr std::uint16_t kStored = 0;
  static constexpr std::uint16_t kDeflated = 8;

  std::string_view name;  ///< the raw bytes, which the directory owns
  std::uint64_t size;
  std::uint64_t compressedSize;
  std::uint64_t headerOffset;  ///< of its local header, from the start of the storage
  std::uint32_t crc;
  std::uint16_t method;
};

/// The central directory of a zip file, found and read as java.util.zip.ZipFile does. Immutable.
/// Zip libraries refuse jars that the JDK runs, or rename their entries, and so let another copy of a class win.
class ZipDirectory {
 public:
  static constexpr std::size_t kLocalHeaderSize = 30;

  /// Throws UnusableLocation, which names `location`, if `storage` holds no zip, or one that the JDK refuses.
  ZipDirectory(const ZipStorage& storage, std::string_view location);

  /// Each name once, in the directory's order. Of two entries with one name, the last counts.
  const std::vector<ZipEntryInfo>& entries() const { return index_->entries; }
  const ZipEntryInfo* find(std::string_view name) const { return index_->byName->find(name); }

  /// How far an entry's data is from its local header, which `bytes` start with. Nullopt if they start with none.
  static std::optional<std::size_t> localHeaderLength(std::span<const std::uint8_t> bytes);

 private:
  /// Open zips whose directories have the same bytes share one of these.
  struct Index {
    Index(Bytes directory, std::uint64_t zipSize, std::uint64_t prefix, std::string_view location);

    Bytes content;
    std::uint64_t storageSize;
    std::uint64_t prefixLength;
    std::vector<ZipEntryInfo> entries;
    std::optional<NameTable<ZipEntryInfo>> byName;
  };

  std::shared_ptr<const Index> index_;
};

}  // namespace classload::vm
