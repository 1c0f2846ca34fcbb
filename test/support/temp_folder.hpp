#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace classload::test {

/// A new, empty folder that is removed with all that it holds when this object goes.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string path(std::string_view relative) const { return path_ + '/' + std::string(relative); }

  /// Writes a file, making the folders on its way, and returns its absolute path.
  std::string write(std::string_view relative, std::string_view content) const;
  std::string write(std::string_view relative, std::span<const std::uint8_t> content) const;

 private:
  std::string path_;
};

/// The content of a file. Throws if it cannot be opened.
std::string readFile(const std::string& path);

}  // namespace classload::test
