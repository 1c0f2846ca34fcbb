#pragma once

#include <classload/sources.hpp>
#include <classload/testing/class_builder.hpp>

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace classload::testing {

/// A source that holds the class files of `classes`. `location` names it in errors. Throws what their build() throws.
CLASSLOAD_API std::shared_ptr<MemorySource> sourceOf(const std::vector<ClassBuilder>& classes,
                                                     std::string location = "memory");

/// One file of Java source code.
struct JavaFile {
  std::string className;  ///< the binary name of its public class, which javac wants the file named after
  std::string text;       ///< its content, in UTF-8
};

/// How compileJava() runs javac.
struct JavacOptions {
  /// What the files are compiled against. Each source must be able to list its files.
  std::vector<std::shared_ptr<const ByteSource>> classPath{};
  /// Further arguments, such as `{"--release", "8"}`.
  std::vector<std::string> flags{};
  /// The JDK whose javac is used; if empty, the one that a Runtime would use.
  std::string javaHome{};
};

/// Compiles `files` into a source that holds their classes. The result is kept in `classload/javac` below
/// `$XDG_CACHE_HOME` or `~/.cache`, so javac runs only for input that it has not seen. Any thread may call it.
/// Throws Error if there is no javac, or with the compiler's messages if it fails.
CLASSLOAD_API std::shared_ptr<MemorySource> compileJava(const std::vector<JavaFile>& files,
                                                        const JavacOptions& options = {});

/// Wraps a source to record its reads, and to make them fail or block on command. Any thread may use it.
/// No wait lasts longer than a minute, so a test that goes wrong fails instead of hanging.
class CLASSLOAD_API FaultySource final : public ByteSource {
 public:
  /// Behaves as `inner` until told otherwise. Throws Error if it is null.
  explicit FaultySource(std::shared_ptr<const ByteSource> inner);

  /// Makes each read of `path` throw a SourceError that holds `reason`.
  void failOn(std::string path, std::string reason = "injected fault");
  /// Makes each read of `path` wait.
  void blockOn(std::string path);
  /// Returns once `readers` threads are waiting in a read. Throws Error if they do not come.
  void awaitBlocked(std::size_t readers = 1) const;
  /// Lets the waiting reads go on, and blocks no more.
  void release();
  /// Ends all failures.
  void repair();

  /// The paths that were asked for, found or not, in order.
  std::vector<std::string> reads() const;
  /// How often `path` was asked for.
  std::size_t readCount(std::string_view path) const;

  /// Records the read, waits and fails if told to, and then reads from the inner source.
  std::optional<Bytes> read(std::string_view path) const override;
  /// As the inner source.
  std::string location() const override { return inner_->location(); }
  /// As the inner source.
  std::optional<std::vector<std::string>> list() const override { return inner_->list(); }
  /// As the inner source.
  bool isArchive() const override { return inner_->isArchive(); }

 private:
  std::shared_ptr<const ByteSource> inner_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  mutable std::vector<std::string> reads_;
  mutable std::size_t waiting_ = 0;  // since the last release()
  std::size_t releases_ = 0;
  std::set<std::string, std::less<>> blocked_;
  std::map<std::string, std::string, std::less<>> failures_;
};

}  // namespace classload::testing
