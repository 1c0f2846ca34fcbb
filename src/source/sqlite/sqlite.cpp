#include <zlib.h>

#include <classload/sqlite.hpp>

#include <algorithm>

#include "source/ascii.hpp"
#include "source/file.hpp"
#include "source/sqlite/database.hpp"

namespace classload::sqlite {
namespace {

// https://sqlite.org/sqlar.html. `sqlite3 -A` keeps the "./" of the names that it was given. A link has the size -1.
constexpr std::string_view kOnlyFiles = " FROM sqlar WHERE sz >= 0 AND ifnull(mode, 0) & 0xF000 != 0x4000";
constexpr std::string_view kNamed = " AND name IN (?1, './' || ?1) ORDER BY length(name)";
constexpr std::string_view kPlainName = "CASE substr(name, 1, 2) WHEN './' THEN substr(name, 3) ELSE name END";

class ArchiveSource final : public ByteSource {
 public:
  explicit ArchiveSource(const std::string& file) : database_(file) {
    if (database_.texts(database_.prepare("SELECT name FROM sqlite_master WHERE name = 'sqlar'", 0)).empty()) {
      throw UnusableLocation(location(), "not an SQLite Archive: it has no table sqlar");
    }
    size_ = database_.prepare(std::string("SELECT max(sz, length(data))").append(kOnlyFiles).append(kNamed), 1);
    read_ = database_.prepare(std::string("SELECT sz, data").append(kOnlyFiles).append(kNamed), 1);
    list_ = database_.prepare(std::string("SELECT DISTINCT ").append(kPlainName).append(kOnlyFiles) + " ORDER BY 1", 0);
  }

  std::optional<Bytes> read(std::string_view path) const override {
    const auto checkSize = [&](sqlite3_stmt* row) {
      const auto size = static_cast<std::uint64_t>(sqlite3_column_int64(row, 0));
      vm::checkFileSize(location(), path, size);
      return size;
    };
    // SQLite brings a whole row into memory, so the size is asked for on its own first.
    database_.run(size_, path, [&](sqlite3_stmt* row) {
      checkSize(row);
      return false;
    });
    std::optional<Bytes> stored;
    std::uint64_t size = 0;
    database_.run(read_, path, [&](sqlite3_stmt* row) {
      size = checkSize(row);
      stored = Bytes::copyOf(columnOf(row, 1));
      return false;
    });
    if (!stored || stored->size() == size) return stored;
    return inflate(path, *stored, size);
  }

  std::string location() const override { return database_.location(); }
  std::optional<std::vector<std::string>> list() const override { return database_.texts(list_); }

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
  Database::Statement size_;
  Database::Statement read_;
  Database::Statement list_;
};

class QuerySource final : public ByteSource {
 public:
  QuerySource(const std::string& file, const Queries& queries)
      : database_(file),
        read_(database_.prepare(queries.read, 1)),
        list_(queries.list.empty() ? nullptr : database_.prepare(queries.list, 0)) {}

  std::optional<Bytes> read(std::string_view path) const override {
    std::optional<Bytes> content;
    database_.run(read_, path, [&](sqlite3_stmt* row) {
      if (sqlite3_column_type(row, 0) == SQLITE_NULL) return false;
      const std::string_view value = columnOf(row, 0);
      vm::checkFileSize(location(), path, value.size());
      content = Bytes::copyOf(value);
      return false;
    });
    return content;
  }

  std::string location() const override { return database_.location(); }

  std::optional<std::vector<std::string>> list() const override {
    if (!list_) return std::nullopt;
    return database_.texts(list_);
  }

 private:
  Database database_;
  Database::Statement read_;
  Database::Statement list_;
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
