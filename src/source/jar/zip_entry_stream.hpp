#pragma once

#include <zlib.h>

#include <vector>

#include "source/file_stream.hpp"
#include "source/jar/zip_file.hpp"

namespace classload::vm {

/// An entry of a zip file, inflated piece by piece. It reads nothing before it is first asked. Like the JDK's
/// stream, it goes on past a size that the jar's directory states too small.
class ZipEntryStream final : public FileStream {
 public:
  /// `zip` must outlive it, which `owner` may see to.
  ZipEntryStream(const ZipFile& zip, const ZipEntryInfo& entry, std::shared_ptr<const void> owner = nullptr)
      : owner_(std::move(owner)), zip_(zip), entry_(entry) {}
  ~ZipEntryStream() override { inflateEnd(&zlib_); }

  std::uint64_t size() const override { return entry_.size; }
  std::size_t read(std::span<std::uint8_t> buffer) override;
  /// Also throws if the entry is longer than size().
  Bytes readAll() const override;
  /// The memory that it holds from the first read() on.
  std::size_t bufferBytes() const;

 private:
  /// read(), with no regard to whether the jar has been overwritten.
  std::size_t readUnchecked(std::span<std::uint8_t> buffer);
  void start();
  std::size_t inflateInto(std::span<std::uint8_t> buffer);
  std::size_t copyInto(std::span<std::uint8_t> buffer);
  /// Reads the next of the bytes that the entry has in the jar.
  std::size_t readStored(std::span<std::uint8_t> buffer);
  /// Whether what has been read has the stated size and checksum.
  bool isComplete() const { return produced_ == entry_.size && crc_ == entry_.crc; }
  void checkCrc() const;

  std::shared_ptr<const void> owner_;
  const ZipFile& zip_;
  const ZipEntryInfo& entry_;
  std::uint64_t dataOffset_ = 0;  ///< 0 until it has started
  std::uint64_t consumed_ = 0;
  std::uint64_t produced_ = 0;
  std::uint32_t crc_ = 0;
  bool isAtEnd_ = false;
  bool wasFoundIntact_ = false;
  std::vector<std::uint8_t> input_;
  z_stream zlib_{};
};

}  // namespace classload::vm
