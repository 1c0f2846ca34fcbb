#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "source/sqlite/connection.hpp"

namespace classload::sqlite {

/// Reads a database without creating any file. Any thread may call it; they take turns.
///
/// A plain read-only connection to a database in WAL mode creates the log (-wal) and its index (-shm), and cannot
/// remove them. They belong to the reader, so a writer of another user is locked out, and a read-only folder cannot
/// take them at all. So each read first takes SQLite's shared lock on the database file. While that is held, no writer
/// can change the journal mode or remove those two files. The read then uses the files that are there, and starts
/// again if a writer has added one meanwhile. See https://sqlite.org/walformat.html.
class Database {
 public:
  /// Throws UnusableLocation if `file` is missing or no database.
  explicit Database(const std::string& file);

  /// "sqlite:FILE"
  const std::string& location() const { return location_; }

  /// Calls `work` with one committed state of the database. It may be called again, and then only its last results
  /// count. Throws SourceError, which says that we cannot do `task`.
  void read(std::string_view task, vm::FunctionRef<void(Connection&)> work) const;

 private:
  /// Waits for writers, and throws Failure.
  void readPatiently(vm::FunctionRef<void(Connection&)> work) const;
  /// False if a writer has spoilt the attempt.
  bool tryToRead(vm::FunctionRef<void(Connection&)> work) const;

  std::string location_;
  std::string path_;
  os::ProcessStamp madeIn_;
  mutable std::mutex mutex_;
  /// Only its file is used, to take the lock.
  mutable std::optional<Connection> lockHolder_;
  /// Serves all reads while the database is not in WAL mode.
  mutable std::optional<Connection> lasting_;
};

}  // namespace classload::sqlite
