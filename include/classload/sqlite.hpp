#pragma once

#include <classload/class_path.hpp>
#include <classload/sources.hpp>

/// Classes in an SQLite database. Link `classload::sqlite`. Any thread may call these functions and use their sources,
/// which never write, and see what others have committed. A read waits up to 5 seconds for a writer.
namespace classload::sqlite {

/// SQL queries that read files from a custom schema.
struct Queries {
  /// Takes the path ("a/b/C.class") as its one parameter, and returns the content in its first column. No row, or NULL,
  /// means "not found".
  std::string read;
  /// Gives every path in its first column. If it is empty, the source cannot list.
  std::string list{};
};

/// The files of an SQLite Archive, as `sqlite3 -A` makes one. Throws UnusableLocation if `file` is missing or no such
/// archive.
CLASSLOAD_API std::shared_ptr<const ByteSource> open(const std::string& file);

/// The files that `queries` give. Throws UnusableLocation if `file` is missing or no database, and SourceError for a
/// query that is wrong.
CLASSLOAD_API std::shared_ptr<const ByteSource> open(const std::string& file, const Queries& queries);

/// Lets a class path open "sqlite:FILE" as an SQLite Archive.
CLASSLOAD_API SourceHook urls();

}  // namespace classload::sqlite
