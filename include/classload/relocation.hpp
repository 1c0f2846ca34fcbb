#pragma once

#include <classload/byte_source.hpp>
#include <classload/class_path.hpp>

#include <memory>
#include <string>
#include <vector>

namespace classload {

/// Moves packages to new names, as shading tools do. Whatever takes one throws Error if a name is empty or is no
/// package's name, or if two moves start from the same package.
struct Relocation {
  /// Moves a package and the packages below it.
  struct Move {
    std::string from;  ///< "com.google.gson"
    std::string to;    ///< "acme.shaded.gson"
  };

  /// The move with the longest `from` applies, so a move of a package to itself makes an exception.
  std::vector<Move> moves{};
  /// Whether string constants that name a moved class, package or resource change too, as `Class.forName` and
  /// `getResource` need.
  bool changesStrings = true;
};

/// `source` with its packages moved: in the paths of classes and resources, inside class files, in
/// META-INF/services and in the manifest. A signed jar is checked as it is read, and then appears unsigned.
///
/// Any thread may call this and use the result. Throws Error if `source` is null. A read throws what `source` throws,
/// ClassFormatError for a damaged class, and SourceError if two files are moved to the same path.
CLASSLOAD_API std::shared_ptr<const ByteSource> relocate(std::shared_ptr<const ByteSource> source,
                                                         const Relocation& relocation);

/// A hook that applies relocate() to each location of a class path. Any thread may call it.
CLASSLOAD_API SourceHook relocating(const Relocation& relocation);

}  // namespace classload
