#include "source/sqlite/database.hpp"

#include <classload/sources.hpp>

#include <boost/filesystem/operations.hpp>

namespace classload::sqlite {
namespace {

constexpr int kBusyMilliseconds = 5000;

}  // namespace

Database::Database(const std::string& file) : location_("sqlite:" + file) {
  // SQLite has meanings of its own for some relative names, such as ":memory:".
  boost::system::error_code error;
  const boost::filesystem::path path = boost::filesystem::canonical(file, error);
  if (error || !boost::filesystem::is_regular_file(path, error)) throw UnusableLocation(location_, "no such file");

  sqlite3* connection = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  if (result != SQLITE_OK) throw UnusableLocation(location_, sqlite3_errstr(result));
  sqlite3_busy_timeout(connection, kBusyMilliseconds);
  if (sqlite3_exec(connection, "PRAGMA schema_version", nullptr, nullptr, nullptr) == SQLITE_NOTADB) {
    throw UnusableLocation(location_, "not an SQLite database");
  }
}

Database::Statement Database::prepare(const std::string& sql, int parameters) const {
  const std::lock_guard lock(mutex_);
  const auto failure = [&](const std::string& reason) {
    return SourceError("cannot run \"" + sql + "\" on " + location_ + ": " + reason);
  };
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr) != SQLITE_OK) {
    throw failure(sqlite3_errmsg(connection_.get()));
  }
  Statement statement(prepared);
  if (sqlite3_column_count(prepared) == 0 || sqlite3_stmt_readonly(prepared) == 0) throw failure("it is no query");
  if (sqlite3_bind_parameter_count(prepared) != parameters) {
    throw failure(parameters == 0 ? "it must have no parameter" : "it must have one parameter, for the path");
  }
  return statement;
}

void Database::run(const Statement& statement, std::string_view path,
                   const std::function<bool(sqlite3_stmt*)>& onRow) const {
  const std::lock_guard lock(mutex_);
  // Until it is reset, a statement keeps writers out.
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> running(statement.get(), &sqlite3_reset);
  int result = SQLITE_OK;
  if (sqlite3_bind_parameter_count(running.get()) != 0) {
    result = sqlite3_bind_text64(running.get(), 1, path.data(), path.size(), nullptr, SQLITE_UTF8);
  }
  while (result == SQLITE_OK || result == SQLITE_ROW) {
    result = sqlite3_step(running.get());
    if (result == SQLITE_DONE || (result == SQLITE_ROW && !onRow(running.get()))) return;
  }
  const std::string what = path.empty() ? location_ : std::string(path) + " in " + location_;
  throw SourceError("cannot read " + what + ": " + sqlite3_errmsg(connection_.get()));
}

std::vector<std::string> Database::texts(const Statement& statement) const {
  std::vector<std::string> values;
  run(statement, "", [&](sqlite3_stmt* row) {
    if (const unsigned char* text = sqlite3_column_text(row, 0))
      values.emplace_back(reinterpret_cast<const char*>(text));
    return true;
  });
  return values;
}

std::string_view columnOf(sqlite3_stmt* row, int column) {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(row, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(row, column))};
}

}  // namespace classload::sqlite
