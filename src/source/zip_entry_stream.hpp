#pragma once

#include <zlib.h>

#include <vector>

#include "source/file_stream.hpp"
#include "source/zip_file.hpp"

namespace classload::vm {

/// An entry of a zip file, inflated piece by piece. It reads nothing before it is first asked.
class ZipEntryStream final : public FileStream {
 public:
  /// `zip` must outlive it, which `owner` may see to.
  ZipEntryStream(const ZipFile& zip, const ZipEntryInfo& entry, std::shared_ptr<const void> owner = nullptr)
      : owner_(std::move(owner)), zip_(zip), entry_(entry) {}
  ~ZipEntryStream() override { inflateEnd(&zlib_); }

  std::uint64_t size() const override { return entry_.size; }
  std::size_t read(std::span<std::uint8_t> buffer) override;
  Bytes readAll() const override { return zip_.read(entry_).bytes; }

 private:
  /// read(), with no regard to whether the jar has been overwritten.
  std::size_t readUnchecked(std::span<std::uint8_t> buffer);
  void start();
  void inflateInto(std::span<std::uint8_t> buffer);
  /// Reads the next of the bytes that the entry has in the jar.
  std::size_t readStored(std::span<std::uint8_t> buffer);
  void checkCrc() const;

  std::shared_ptr<const void> owner_;
  const ZipFile& zip_;
  const ZipEntryInfo& entry_;
  std::uint64_t dataOffset_ = 0;  ///< 0 until it has started
  std::uint64_t consumed_ = 0;
  std::uint64_t produced_ = 0;
  std::uint32_t crc_ = 0;
  bool wasFoundIntact_ = false;
  std::vector<std::uint8_t> input_;
  z_stream zlib_{};
};

}  // namespace classload::vm
