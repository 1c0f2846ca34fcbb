#include <zlib.h>

#include <classload/sqlite.hpp>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "source/file.hpp"
#include "source/sqlite/archive_names.hpp"
#include "source/sqlite/database.hpp"

namespace classload::sqlite {
namespace {

class ArchiveSource final : public ByteSource {
 public:
  explicit ArchiveSource(const std::string& file) : database_(file) {
    database_.read("read the table sqlar", [&](Connection& archive) {
      bool hasTable = false;
      archive.run("SELECT 1 FROM sqlite_master WHERE name = 'sqlar' COLLATE NOCASE", "",
                  [&](sqlite3_stmt* /*row*/) { return hasTable = true; });
      if (!hasTable) throw UnusableLocation(database_.location(), "not an SQLite Archive: it has no table sqlar");
      archive.prepare("SELECT name, mode, sz, data FROM sqlar");
    });
  }

  std::optional<Bytes> read(std::string_view path) const override {
    std::optional<Bytes> stored;
    std::uint64_t size = 0;
    database_.read(vm::concat("read ", path), [&](Connection& archive) {
      stored.reset();
      const std::optional<std::string> name = findInArchive(archive, path);
      if (!name) return;
      // SQLite brings a whole row into memory, so the size is asked for on its own first.
      archive.run("SELECT max(ifnull(sz, 0), ifnull(length(data), 0)) FROM sqlar WHERE name = ?", *name,
                  [&](sqlite3_stmt* row) {
                    vm::checkFileSize(location(), path, static_cast<std::uint64_t>(sqlite3_column_int64(row, 0)));
                    return false;
                  });
      archive.run("SELECT sz, data FROM sqlar WHERE name = ?", *name, [&](sqlite3_stmt* row) {
        stored = Bytes::copyOf(bytesOf(row, 1));
        size = static_cast<std::uint64_t>(sqlite3_column_int64(row, 0));
        return false;
      });
    });
    if (!stored || stored->size() == size) return stored;
    return inflate(path, *stored, size);
  }

  std::string location() const override { return database_.location(); }

  std::optional<std::vector<std::string>> list() const override {
    std::vector<std::string> files;
    database_.read("list the files", [&](Connection& archive) { files = listArchive(archive); });
    return files;
  }

 private:
  Bytes inflate(std::string_view path, const Bytes& packed, std::uint64_t size) const {
    vm::Buffer content(std::min(size, (packed.size() + 1) * vm::kBestDeflateRatio));
    uLongf filled = content.span().size();
    if (uncompress(content.span().data(), &filled, packed.data(), packed.size()) != Z_OK || filled != size) {
      throw SourceError("cannot read " + std::string(path) + " in " + location() + ": its compressed data is damaged");
    }
    return std::move(content).finish();
  }

  Database database_;
};

class QuerySource final : public ByteSource {
 public:
  QuerySource(const std::string& file, Queries queries) : database_(file), queries_(std::move(queries)) {
    checkQuery(queries_.read, 1);
    if (!queries_.list.empty()) checkQuery(queries_.list, 0);
  }

  std::optional<Bytes> read(std::string_view path) const override {
    std::optional<Bytes> content;
    database_.read(vm::concat("read ", path), [&](Connection& connection) {
      content.reset();
      connection.run(queries_.read, path, [&](sqlite3_stmt* row) {
        if (sqlite3_column_type(row, 0) == SQLITE_NULL) return false;
        const std::string_view value = bytesOf(row, 0);
        vm::checkFileSize(location(), path, value.size());
        content = Bytes::copyOf(value);
        return false;
      });
    });
    return content;
  }

  std::string location() const override { return database_.location(); }

  std::optional<std::vector<std::string>> list() const override {
    if (queries_.list.empty()) return std::nullopt;
    std::vector<std::string> files;
    database_.read("list the files", [&](Connection& connection) {
      files.clear();
      connection.run(queries_.list, "", [&](sqlite3_stmt* row) {
        if (sqlite3_column_type(row, 0) != SQLITE_NULL) files.emplace_back(textOf(row, 0));
        return true;
      });
    });
    return files;
  }

 private:
  void checkQuery(const std::string& sql, int parameters) const {
    database_.read(vm::concat("run \"", sql, '"'), [&](Connection& connection) {
      sqlite3_stmt* query = connection.prepare(sql);
      if (sqlite3_column_count(query) == 0 || sqlite3_stmt_readonly(query) == 0)
        throw Failure(SQLITE_ERROR, "it is no query");
      if (sqlite3_bind_parameter_count(query) != parameters) {
        throw Failure(SQLITE_ERROR,
                      parameters == 0 ? "it must have no parameter" : "it must have one parameter, for the path");
      }
    });
  }

  Database database_;
  Queries queries_;
};

}  // namespace

std::shared_ptr<const ByteSource> open(const std::string& file) { return std::make_shared<ArchiveSource>(file); }

std::shared_ptr<const ByteSource> open(const std::string& file, const Queries& queries) {
  return std::make_shared<QuerySource>(file, queries);
}

SourceHook urls() {
  return {.open = [](const std::string& url) {
    constexpr std::string_view kScheme = "sqlite:";
    return vm::startsIgnoringCase(url, kScheme) ? open(url.substr(kScheme.size())) : nullptr;
  }};
}

}  // namespace classload::sqlite
