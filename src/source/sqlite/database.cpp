#include "source/sqlite/database.hpp"

#include <classload/sources.hpp>

#include <boost/filesystem/operations.hpp>
#include <chrono>
#include <thread>

#include "base/scope_exit.hpp"
#include "base/text.hpp"
#include "source/file.hpp"

namespace classload::sqlite {
namespace {

using Work = vm::FunctionRef<void(Connection&)>;

constexpr std::chrono::seconds kLongestWait{5};
constexpr std::chrono::milliseconds kPause{2};

bool hasMoved(const Connection& connection) {
  int moved = 0;
  sqlite3_file_control(connection.handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

/// Byte 19 of the header is the version that a reader must know, which is 2 for WAL mode.
bool isInWalMode(sqlite3_file& file) {
  std::uint8_t version = 0;
  const int result = file.pMethods->xRead(&file, &version, 1, 19);
  if (result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ) throw Failure(result, sqlite3_errstr(result));
  return version == 2;
}

void inTransaction(Connection& connection, Work work) {
  connection.run("BEGIN");
  const vm::ScopeExit end([&] { sqlite3_exec(connection.handle(), "ROLLBACK", nullptr, nullptr, nullptr); });
  work(connection);
}

/// Reads a log that has no index, as a copy of a database may. In exclusive mode, SQLite builds the index in memory.
/// A read-only file cannot get that mode's lock, so this connection's locks do nothing, and the caller's must do.
void readWithOwnIndex(const std::string& path, Work work) {
  sqlite3_io_methods withoutLocks{};  // outlives the connection
  Connection connection(path);
  sqlite3_file& file = connection.file();
  withoutLocks = *file.pMethods;
  withoutLocks.xLock = withoutLocks.xUnlock = [](sqlite3_file* /*file*/, int /*level*/) { return SQLITE_OK; };
  file.pMethods = &withoutLocks;
  connection.run("PRAGMA locking_mode = EXCLUSIVE");
  inTransaction(connection, work);
}

/// The methods of a file whose connection never writes to the log's index. The first connection to open an index would
/// rebuild it under the write lock, and so fail a writer that does not wait. This one builds its own in memory.
/// SQLite's readonly_shm option does the same, but makes the index read-only for the writers of this process too.
struct ReadOnlyIndex : sqlite3_io_methods {
  explicit ReadOnlyIndex(const sqlite3_io_methods& methods) : sqlite3_io_methods(methods), real(&methods) {
    xShmMap = [](sqlite3_file* file, int region, int size, int /*extend*/, void volatile** memory) {
      const int result = realOf(file).xShmMap(file, region, size, 0, memory);
      if (result != SQLITE_OK && result != SQLITE_READONLY) return result;
      return region == 0 && *memory == nullptr ? SQLITE_READONLY_CANTINIT : SQLITE_READONLY;
    };
    // Lock 0 is the write lock, which such a reader takes only to tell which error it should report.
    xShmLock = [](sqlite3_file* file, int first, int count, int flags) {
      return first == 0 ? SQLITE_OK : realOf(file).xShmLock(file, first, count, flags);
    };
  }

  static const sqlite3_io_methods& realOf(const sqlite3_file* file) {
    return *static_cast<const ReadOnlyIndex*>(file->pMethods)->real;
  }

  const sqlite3_io_methods* real;
};

/// Reads a log by the index that its writers keep. Returns false if a writer has yet to make that index ready.
bool readWithSharedIndex(const std::string& path, Work work) {
  std::optional<ReadOnlyIndex> methods;  // outlives the connection
  Connection connection(path);
  sqlite3_file& file = connection.file();
  file.pMethods = &methods.emplace(*file.pMethods);
  bool hasBegun = false;
  try {
    inTransaction(connection, [&](Connection& reader) {
      reader.run("PRAGMA schema_version");
      hasBegun = true;
      work(reader);
    });
  } catch (const Failure& failure) {
    if (hasBegun || failure.code != SQLITE_READONLY) throw;
  }
  return hasBegun;
}

/// Runs `read`, which is sound only if no writer is at work. A writer first creates `sign`. Returns false if one has.
bool readUnlessCreated(const std::string& sign, vm::FunctionRef<void()> read) {
  try {
    read();
  } catch (const std::runtime_error&) {
    if (!vm::pathExists(sign)) throw;
  }
  return !vm::pathExists(sign);
}

}  // namespace

Database::Database(const std::string& file) : location_("sqlite:" + file) {
  boost::system::error_code error;
  path_ = boost::filesystem::canonical(file, error).string();
  if (error || !boost::filesystem::is_regular_file(path_, error)) throw UnusableLocation(location_, "no such file");
  try {
    lockHolder_.emplace(path_);
  } catch (const Failure& failure) {
    throw UnusableLocation(location_, failure.what());
  }
  try {
    readPatiently([](Connection& connection) { connection.run("PRAGMA schema_version"); });
  } catch (const Failure& failure) {
    if (failure.code == SQLITE_NOTADB) throw UnusableLocation(location_, "not an SQLite database");
    throw SourceError(vm::concat("cannot read ", location_, ": ", failure.what()));
  }
}

void Database::read(std::string_view task, Work work) const {
  try {
    if (madeIn_.isInherited()) throw Failure(SQLITE_MISUSE, "the source was made before fork(), by the parent process");
    readPatiently(work);
  } catch (const Failure& failure) {
    throw SourceError(vm::concat("cannot ", task, " in ", location_, ": ", failure.what()));
  }
}

// SQLite's own busy handler would wait with our lock held, which may be what the writer is waiting for.
void Database::readPatiently(Work work) const {
  const std::lock_guard guard(mutex_);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  do {
    try {
      if (tryToRead(work)) return;
    } catch (const Failure& failure) {
      if (failure.code != SQLITE_BUSY) throw;
    }
    std::this_thread::sleep_for(kPause);
  } while (std::chrono::steady_clock::now() < deadline);
  throw Failure(SQLITE_BUSY, sqlite3_errstr(SQLITE_BUSY));
}

bool Database::tryToRead(Work work) const {
  // The lock must be on the file that a new connection would open.
  if (!lockHolder_ || (hasMoved(*lockHolder_) && vm::pathExists(path_))) {
    lasting_.reset();
    lockHolder_.emplace(path_);
  }
  sqlite3_file& file = lockHolder_->file();
  if (const int result = file.pMethods->xLock(&file, SQLITE_LOCK_SHARED); result != SQLITE_OK) {
    throw Failure(result, sqlite3_errstr(result));
  }
  const vm::ScopeExit unlock([&] { file.pMethods->xUnlock(&file, SQLITE_LOCK_NONE); });

  const std::string log = path_ + "-wal";
  const std::string index = path_ + "-shm";
  const bool hasLog = vm::pathExists(log);
  if (!hasLog && !isInWalMode(file)) {
    if (!lasting_) lasting_.emplace(path_);
    inTransaction(*lasting_, work);
    return true;
  }
  // These connections last for one read, as an open one would keep the last writer from removing its files.
  lasting_.reset();
  if (hasLog && vm::pathExists(index)) return readWithSharedIndex(path_, work);
  if (hasLog) return readUnlessCreated(index, [&] { readWithOwnIndex(path_, work); });
  Connection connection(path_, true);
  return readUnlessCreated(log, [&] { inTransaction(connection, work); });
}

}  // namespace classload::sqlite
