#pragma once

#include <classload/relocation.hpp>

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "classfile/view/text_uses.hpp"

namespace classload::vm {

/// Applies a Relocation to names and to class files. Immutable. A function that gives nullopt leaves its text as it is.
class Relocator {
 public:
  /// Paths and manifests are in UTF-8, and class files in modified UTF-8.
  enum class Encoding : std::uint8_t { Utf8, ModifiedUtf8 };

  /// Throws Error if `relocation` is not valid.
  Relocator(const Relocation& relocation, Encoding encoding);

  /// For a class or a file, "a/b/C" or "a/b/c.txt", or a folder, "a/b/".
  std::optional<std::string> slashedName(std::string_view name) const { return moved(name, '/', false); }
  /// For "a.b.C".
  std::optional<std::string> dottedName(std::string_view name) const { return moved(name, '.', false); }
  /// For the path of a resource: a slashed name, the file of a service, or a file at the root with a dotted name.
  std::optional<std::string> resource(std::string_view path) const;

  /// The class file with every use of a moved package changed. Throws ClassFormatError, and Error if it grows too
  /// large.
  Bytes classFile(const RawClass& file) const;

 private:
  using Moves = std::map<std::string, std::string, std::less<>>;

  /// `mayBePackage` says whether `name` may be that of a package itself.
  std::optional<std::string> moved(std::string_view name, char separator, bool mayBePackage) const;
  std::optional<std::string> classNames(std::string_view text, TextRole role) const;
  std::optional<std::string> string(std::string_view text) const;
  std::optional<std::string> text(std::string_view text, TextRole role) const;
  Bytes withTextsChanged(const RawClass& file) const;

  Moves slashedMoves_;
  Moves dottedMoves_;
  std::size_t longestFrom_ = 0;
  bool changesStrings_;
};

inline constexpr std::string_view kServiceFilesFolder = "META-INF/services/";

}  // namespace classload::vm
