#pragma once

#include <classload/bytes.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace classload {

/// A place that files come from. It knows nothing of classes. Every method may be called from several threads at once.
class CLASSLOAD_API ByteSource {
 public:
  /// For subclasses. A source is shared through a `std::shared_ptr`, and never copied.
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  /// Runs on the thread that releases the last `std::shared_ptr` to the source.
  virtual ~ByteSource() = default;

  /// The file at `path` ("a/b/C.class", in UTF-8), or nullopt when this source has none.
  /// Throws SourceError if the source cannot be read: a damaged jar must not let a later copy of the class win.
  virtual std::optional<Bytes> read(std::string_view path) const = 0;

  /// The name of this source in errors and reports: a path or a URL.
  virtual std::string location() const = 0;

  /// The paths of all files, or nullopt when the source cannot tell. Throws SourceError if it cannot be read.
  virtual std::optional<std::vector<std::string>> list() const { return std::nullopt; }

  /// Whether this source is like a jar: `list()` is complete and never changes, and its manifest applies. A class path
  /// indexes such a source once; any other is asked for every name, so its files may come and go.
  virtual bool isArchive() const { return false; }
};

/// The path of a class's file in a source: "a.b.C$D" gives "a/b/C$D.class". Any thread may call it, and it
/// throws no Error.
CLASSLOAD_API std::string classFilePath(std::string_view className);

}  // namespace classload
