#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace classload::os {

/// A path to write a whole file to. A regular file is replaced atomically, and keeps its mode and, where that is
/// allowed, its owner. A pipe, a device or a descriptor of this process is written to directly. Symbolic links are
/// followed.
class OutputFile {
 public:
  /// Looks at what is there, and changes nothing. Throws std::system_error if `path` cannot be written.
  explicit OutputFile(std::string path);

  /// Whether writing would replace a regular file that is not empty.
  bool holdsData() const { return holdsData_; }
  /// Throws std::system_error, and then leaves a regular file as it was.
  void write(std::string_view content) const;

 private:
  struct Access {
    std::uint32_t owner;
    std::uint32_t group;
    std::uint32_t mode;

    void giveTo(int descriptor) const;
  };

  void replaceByRenaming(std::string_view content) const;

  std::string path_;
  /// Where the links end.
  std::string target_;
  std::optional<int> ownDescriptor_;
  bool isDevice_ = false;
  bool holdsData_ = false;
  /// Of the regular file that is there now.
  std::optional<Access> access_;
};

}  // namespace classload::os
