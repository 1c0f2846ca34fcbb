#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "os/paths.hpp"

// Reading and changing the attributes of files and volumes. Any of these calls may block.
namespace classload::os {

enum class FileKind : std::uint8_t { Regular, Folder, Pipe, Other };

/// What the type bits of a mode say.
FileKind kindOfMode(std::uint32_t mode);

/// Since 1970.
struct FileTime {
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;
};

struct FileAttributes {
  /// The type bits and the permissions.
  std::uint32_t mode = 0;
  std::uint32_t links = 0;
  std::uint32_t user = 0;
  std::uint32_t group = 0;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  /// The device that the file stands for, if it is one.
  std::uint64_t specialDevice = 0;
  std::int64_t size = 0;
  FileTime accessed{};
  FileTime modified{};
  FileTime changed{};
  /// Only from attributesWithBirthOf(), and only if the file system keeps it.
  std::optional<FileTime> born{};

  FileKind kind() const { return kindOfMode(mode); }
};

Answer<FileAttributes> attributesOf(PathAt path);
Answer<FileAttributes> attributesOf(int descriptor);
Answer<FileAttributes> attributesWithBirthOf(PathAt path, LastLink last);
Answer<FileAttributes> attributesWithBirthOf(int descriptor);

/// `permissions` has 4 to read, 2 to write and 1 to execute. With none, the file only has to exist.
Result checkAccess(const std::string& path, int permissions);

Result setMode(PathAt path, std::uint32_t mode, LastLink last = LastLink::Follow);
Result setMode(int descriptor, std::uint32_t mode);
/// An id of -1 stays as it is.
Result setOwner(PathAt path, std::int32_t user, std::int32_t group, LastLink last);
Result setOwner(int descriptor, std::int32_t user, std::int32_t group);
/// Without `accessed`, that time stays as it is.
Result setTimes(PathAt path, std::optional<FileTime> accessed, FileTime modified, LastLink last);
Result setTimes(int descriptor, FileTime accessed, FileTime modified);

/// These two give the number of bytes. If `into` is empty, they only count.
Result readExtendedAttribute(int descriptor, const std::string& name, std::span<std::byte> into);
Result listExtendedAttributes(int descriptor, std::span<std::byte> into);
Result writeExtendedAttribute(int descriptor, const std::string& name, std::span<const std::byte> value);
Result removeExtendedAttribute(int descriptor, const std::string& name);

struct VolumeSpace {
  std::uint64_t blockBytes = 0;
  std::uint64_t totalBlocks = 0;
  std::uint64_t freeBlocks = 0;
  /// The free blocks that an ordinary user may take.
  std::uint64_t usableBlocks = 0;
};

Answer<VolumeSpace> spaceOfVolume(const std::string& path);
/// The most bytes in the name of a file in `folder`. If the system cannot tell, it is the usual limit.
std::int64_t longestNameIn(const std::string& folder);

}  // namespace classload::os
