#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/sqlite/connection.hpp"

// The files of an SQLite Archive (https://sqlite.org/sqlar.html), as they would be once it is extracted.
// `sqlite3 -A` keeps each name as it was given, so "p/A.class" may be stored as ".//p/A.class" or "p//A.class".
namespace classload::sqlite {

/// The stored name of the file at `path`. Links are followed as long as they stay within the archive.
std::optional<std::string> findInArchive(Connection& archive, std::string_view path);

/// The paths of all files, sorted.
std::vector<std::string> listArchive(Connection& archive);

}  // namespace classload::sqlite
