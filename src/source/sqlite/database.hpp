#pragma once

#include <sqlite3.h>

#include <classload/bytes.hpp>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace classload::sqlite {

/// A connection for reading. Any thread may call it; they take turns.
class Database {
 public:
  struct Close {
    void operator()(sqlite3* connection) const { sqlite3_close(connection); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };
  /// Must not outlive its Database.
  using Statement = std::unique_ptr<sqlite3_stmt, Close>;

  /// Throws UnusableLocation if `file` is missing or no database.
  explicit Database(const std::string& file);

  /// "sqlite:FILE"
  const std::string& location() const { return location_; }

  /// Throws SourceError unless `sql` is a query that only reads, with that many parameters.
  Statement prepare(const std::string& sql, int parameters) const;
  /// Runs `statement`, with `path` if it has a parameter, and passes each row on until `onRow` gives false.
  void run(const Statement& statement, std::string_view path, const std::function<bool(sqlite3_stmt*)>& onRow) const;
  /// The first column of every row.
  std::vector<std::string> texts(const Statement& statement) const;

 private:
  std::string location_;
  std::unique_ptr<sqlite3, Close> connection_;
  mutable std::mutex mutex_;
};

/// A column of the current row, valid until the next step.
std::string_view columnOf(sqlite3_stmt* row, int column);

}  // namespace classload::sqlite
