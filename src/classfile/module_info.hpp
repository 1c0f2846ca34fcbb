#pragma once

#include <classload/bytes.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

#include "classfile/class_file.hpp"
#include "classfile/cursor.hpp"

namespace classload::vm {

struct ModuleRequires {
  std::string_view module;
  bool isTransitive = false;
  bool isStatic = false;
  std::uint16_t flags = 0;
  std::string_view compiledVersion;  // may be empty
};

/// An `exports` or an `opens`.
struct ModuleExports {
  std::string_view package;
  std::vector<std::string_view> targets;  // empty if it is for all modules
  std::uint16_t flags = 0;
};

struct ModuleProvides {
  std::string_view service;
  std::vector<std::string_view> providers;
};

/// A module-info.class (JVMS 4.7.25 and 4.7.26). Making one only finds the tables; each call decodes its own.
/// Packages and classes have internal names ("java/lang"), modules dotted ones. Views last as long as the bytes do.
/// Every call may throw ClassFormatError.
class ModuleInfo {
 public:
  explicit ModuleInfo(Bytes bytes);

  std::string_view name() const { return name_; }
  /// Empty if there is none.
  std::string_view version() const { return version_; }
  std::uint16_t majorVersion() const { return readU2(bytes_.data() + 6); }
  std::uint16_t minorVersion() const { return readU2(bytes_.data() + 4); }
  std::uint16_t flags() const { return flags_; }
  bool isOpen() const { return (flags_ & kOpen) != 0; }
  /// From the JDK's ModuleResolution attribute, which marks incubator modules.
  bool isResolvedByDefault() const { return (resolution_ & kDoNotResolveByDefault) == 0; }
  bool isIncubating() const { return (resolution_ & kWarnIncubating) != 0; }
  /// Checks what decoding does not need: the header (JVMS 4.1), the spelling of names (4.2), and the attributes' kinds
  /// and lengths. It refuses a module name with an escape, which no Java source can declare.
  void checkFormat() const;

  std::vector<ModuleRequires> requiredModules() const;
  std::vector<ModuleExports> exports() const { return readExports(exportsAt_); }
  std::vector<ModuleExports> opens() const { return readExports(opensAt_); }
  std::vector<std::string_view> uses() const;
  std::vector<ModuleProvides> provides() const;
  /// The ModulePackages attribute. Empty if there is none, which jlink allows if all packages are exported or open.
  std::vector<std::string_view> packages() const;
  bool listsPackages() const { return packagesAt_ != 0; }
  /// The ModuleMainClass attribute. Empty if there is none.
  std::string_view mainClass() const;

 private:
  static constexpr std::uint16_t kOpen = 0x0020;
  static constexpr std::uint16_t kDoNotResolveByDefault = 0x0001;
  static constexpr std::uint16_t kWarnIncubating = 0x0008;

  /// Calls `read` with a cursor at `offset`.
  template <class Read>
  auto readAt(std::uint32_t offset, Read read) const;
  void locateTables(Cursor& body);
  void checkConstants() const;
  void checkAttribute(std::string_view name, Cursor body) const;
  ConstantPool pool() const { return {bytes_.data(), entries_}; }
  /// The name in a Module, a Package or a Class constant.
  std::string_view readName(Cursor& in, Tag tag) const;
  std::vector<std::string_view> readNames(Cursor& in, Tag tag) const;
  std::string_view readVersion(Cursor& in) const;
  std::vector<ModuleExports> readExports(std::uint32_t offset) const;

  Bytes bytes_;
  std::vector<PoolEntry> entries_;
  std::string_view name_;
  std::string_view version_;
  std::uint16_t flags_ = 0;
  std::uint16_t resolution_ = 0;
  std::uint32_t headerAt_ = 0;
  std::uint32_t requiresAt_ = 0;
  std::uint32_t exportsAt_ = 0;
  std::uint32_t opensAt_ = 0;
  std::uint32_t usesAt_ = 0;
  std::uint32_t providesAt_ = 0;
  std::uint32_t packagesAt_ = 0;
  std::uint32_t mainClassAt_ = 0;
};

}  // namespace classload::vm
