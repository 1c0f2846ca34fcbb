#pragma once

#include <sqlite3.h>

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/function_ref.hpp"
#include "os/fork.hpp"

namespace classload::sqlite {

/// What SQLite reported. Database words it for the host.
struct Failure : std::runtime_error {
  Failure(int resultCode, const std::string& reason) : std::runtime_error(reason), code(resultCode) {}
  int code;
};

/// A read-only connection, for one thread at a time. All of it throws Failure.
class Connection {
 public:
  /// Opens the file at the absolute `path`, and reads nothing yet. SQLite takes an immutable file's word for its
  /// content: it takes no lock, and looks for no log.
  explicit Connection(const std::string& path, bool isImmutable = false);

  sqlite3* handle() const { return handle_.get(); }
  /// The database file as SQLite has it open. A descriptor of our own would not do: closing it would drop the POSIX
  /// locks of all connections in this process.
  sqlite3_file& file() const;

  /// The statement is prepared once, and lives as long as the connection.
  sqlite3_stmt* prepare(std::string_view sql);
  /// Runs `sql`, with `text` if it has a parameter, and passes each row on until `onRow` gives false.
  void run(std::string_view sql, std::string_view text, vm::FunctionRef<bool(sqlite3_stmt*)> onRow);
  void run(std::string_view sql);

 private:
  /// SQLite forbids a forked child to use its parent's connections, even to close them.
  struct Close {
    void operator()(sqlite3* connection) const {
      if (!madeIn.isInherited()) sqlite3_close(connection);
    }
    void operator()(sqlite3_stmt* statement) const {
      if (!madeIn.isInherited()) sqlite3_finalize(statement);
    }

    os::ProcessStamp madeIn;
  };

  std::unique_ptr<sqlite3, Close> handle_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

/// A column of the current row, valid until the next step: its bytes as they are stored, or as text in UTF-8.
std::string_view bytesOf(sqlite3_stmt* row, int column);
std::string_view textOf(sqlite3_stmt* row, int column);

}  // namespace classload::sqlite
