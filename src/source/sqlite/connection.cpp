#include "source/sqlite/connection.hpp"

#include "base/text.hpp"
#include "base/url.hpp"

namespace classload::sqlite {

Connection::Connection(const std::string& path, bool isImmutable) {
  constexpr int kFlags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE | SQLITE_OPEN_URI;
  const std::string uri = vm::concat("file:", vm::encodeUrlPath(path), isImmutable ? "?immutable=1" : "");
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(uri.c_str(), &opened, kFlags, nullptr);
  handle_.reset(opened);
  if (result != SQLITE_OK) throw Failure(result, sqlite3_errstr(result));
  sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

sqlite3_file& Connection::file() const {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file);
  return *file;
}

sqlite3_stmt* Connection::prepare(std::string_view sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
  sqlite3_stmt* prepared = nullptr;
  const int result = sqlite3_prepare_v2(handle(), sql.data(), static_cast<int>(sql.size()), &prepared, nullptr);
  std::unique_ptr<sqlite3_stmt, Close> statement(prepared);
  if (result != SQLITE_OK) throw Failure(result, sqlite3_errmsg(handle()));
  statements_.emplace(sql, std::move(statement));
  return prepared;
}

void Connection::run(std::string_view sql, std::string_view text, vm::FunctionRef<bool(sqlite3_stmt*)> onRow) {
  // Until it is reset, a statement keeps writers out.
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> running(prepare(sql), &sqlite3_reset);
  int result = SQLITE_OK;
  if (sqlite3_bind_parameter_count(running.get()) != 0) {
    result = sqlite3_bind_text64(running.get(), 1, text.empty() ? "" : text.data(), text.size(), nullptr, SQLITE_UTF8);
  }
  while (result == SQLITE_OK || result == SQLITE_ROW) {
    result = sqlite3_step(running.get());
    if (result == SQLITE_DONE || (result == SQLITE_ROW && !onRow(running.get()))) return;
  }
  throw Failure(result, sqlite3_errmsg(handle()));
}

void Connection::run(std::string_view sql) {
  run(sql, "", [](sqlite3_stmt* /*row*/) { return true; });
}

std::string_view bytesOf(sqlite3_stmt* row, int column) {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(row, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(row, column))};
}

std::string_view textOf(sqlite3_stmt* row, int column) {
  const auto* data = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(row, column))};
}

}  // namespace classload::sqlite
