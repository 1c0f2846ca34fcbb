#pragma once

#include <classload/bytes.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/file.hpp"

namespace classload::vm {

class MappedImage;

/// The JDK's lib/modules, mapped into memory. Any thread may call it. Every method throws SourceError if the image is
/// damaged. The views that it returns live as long as it does; Bytes keep the mapping alive themselves.
class Jimage {
 public:
  struct Entry {
    std::string_view module;  ///< "java.base"
    std::string path;         ///< "java/lang/Object.class"
  };

  /// Reads only the header. Throws SourceError if `file` is missing or no jimage.
  explicit Jimage(std::string file);

  const std::string& file() const { return file_; }

  /// The file at `path` ("java/lang/Object.class") of `module`.
  std::optional<Bytes> read(std::string_view module, std::string_view path) const;
  bool contains(std::string_view module, std::string_view path) const;
  /// The module that has files in `package` ("java/lang"); empty if none does.
  std::string_view moduleOf(std::string_view package) const;
  /// The names of all modules, sorted. It does not walk the image.
  std::vector<std::string_view> modules() const;
  /// Every file of every module, in no order.
  std::vector<Entry> list() const;

 private:
  struct Record;

  std::optional<Record> lookUp(std::string_view module, std::string_view path) const;
  Record recordAt(std::uint32_t offset) const;
  static std::string pathOf(const Record& record);
  std::string_view stringAt(std::uint64_t offset) const;
  Bytes contentOf(const Record& record) const;
  Bytes decompress(const Bytes& packed, std::uint64_t size) const;
  [[noreturn]] void damaged(std::string_view what) const;

  std::string file_;
  File opened_;
  std::shared_ptr<const MappedImage> mapping_;
  std::uint32_t tableLength_ = 0;
  std::span<const std::uint8_t> redirects_;
  std::span<const std::uint8_t> offsets_;
  std::span<const std::uint8_t> records_;
  std::string_view strings_;
  Bytes data_;
};

}  // namespace classload::vm
