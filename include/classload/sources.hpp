#pragma once

#include <classload/byte_source.hpp>
#include <classload/errors.hpp>

#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace classload {

namespace vm {
class SignatureCheck;
class SourceLabeler;
class ZipFile;
}  // namespace vm

/// A location is missing, or holds nothing that could be opened. A class path skips it, as `java` does.
class CLASSLOAD_API UnusableLocation : public SourceError {
 public:
  /// An error that reads "cannot open `location`: `reason`".
  UnusableLocation(std::string_view location, std::string_view reason);
  /// Shares the text of `other`. A move is a copy.
  UnusableLocation(const UnusableLocation& other) = default;
  /// The same, as an assignment.
  UnusableLocation& operator=(const UnusableLocation& other) = default;
  /// Why, without the location.
  const std::string& reason() const noexcept { return *reason_; }

 private:
  std::shared_ptr<const std::string> reason_;
};

/// The files below a folder, as they are at each call. Any thread may use it.
class CLASSLOAD_API DirectorySource final : public ByteSource {
 public:
  /// Throws UnusableLocation if `path` is no folder.
  explicit DirectorySource(std::string path);

  /// A path that is absolute or leaves the folder is not found. Symbolic links inside the folder are followed.
  /// Throws SourceError for a file that cannot be read, and ClassFormatError for a class file over 64 MiB.
  std::optional<Bytes> read(std::string_view path) const override;
  /// The path as it was given.
  std::string location() const override { return location_; }
  /// All files, sorted. Throws SourceError if the folder cannot be read.
  std::optional<std::vector<std::string>> list() const override;

  /// Whether there is a file or a folder at `path`.
  bool contains(std::string_view path) const;
  /// The folder's absolute path, with links resolved.
  const std::string& file() const noexcept { return file_; }

 private:
  std::string location_;
  std::string file_;
  std::shared_ptr<const vm::SourceLabeler> labeler_;
};

/// The entries of a jar or any zip file, under their own names. Any thread may use it.
/// It does not apply the manifest's Class-Path, Multi-Release and Sealed; a ClassPath does that.
class CLASSLOAD_API JarSource final : public ByteSource {
 public:
  /// Opens the file at `path`, and goes on reading that file even if it is later deleted or replaced by renaming.
  /// Throws UnusableLocation if it is missing or no zip file.
  explicit JarSource(std::string path);
  /// A jar in memory. `location` names it in errors and reports. Throws UnusableLocation if it is not a zip file.
  JarSource(Bytes content, std::string location);
  /// Closes the file. What was read from it stays valid.
  ~JarSource() override;

  /// If two entries have the same name, this reads the last. Throws SourceError if the entry is damaged or the file has
  /// been modified, and ClassFormatError for a class file over 64 MiB. In a signed jar, throws SecurityException if the
  /// entry was altered.
  std::optional<Bytes> read(std::string_view path) const override;
  /// The path or the location as it was given.
  std::string location() const override;
  /// All entries except folders, in the jar's order.
  std::optional<std::vector<std::string>> list() const override;
  /// True.
  bool isArchive() const override { return true; }

  /// Whether there is an entry named `path`. The name of a folder's entry ends in '/'.
  bool contains(std::string_view path) const;
  /// The uncompressed size of the entry named `path`, or nullopt if there is none. The entry is not read.
  std::optional<std::uint64_t> sizeOf(std::string_view path) const;
  /// The jar's absolute path, with links resolved; empty for a jar in memory.
  const std::string& file() const noexcept { return file_; }

 private:
  friend class vm::SignatureCheck;
  friend class vm::ZipFile;

  std::string file_;
  std::unique_ptr<vm::ZipFile> zip_;
  std::shared_ptr<const vm::SignatureCheck> signatures_;  ///< null unless the jar is signed
  std::shared_ptr<const vm::SourceLabeler> labeler_;
};

/// A lone class file, under the name that it declares. Any thread may use it.
class CLASSLOAD_API ClassFileSource final : public ByteSource {
 public:
  /// `location` names the source in errors and reports. Throws UnusableLocation if `content` is not a class file.
  ClassFileSource(Bytes content, std::string location);

  /// The class file, if `path` is that of its class.
  std::optional<Bytes> read(std::string_view path) const override;
  /// The location as it was given.
  std::string location() const override { return location_; }
  /// The one path.
  std::optional<std::vector<std::string>> list() const override { return std::vector{path_}; }

 private:
  Bytes content_;
  std::string location_;
  std::string path_;
};

/// A ClassFileSource if `content` starts as a class file does, or else a JarSource. Any thread may call it.
/// Throws UnusableLocation if it is neither.
CLASSLOAD_API std::shared_ptr<const ByteSource> openBytes(Bytes content, std::string location);

/// Files that the host holds in memory, and may change at any time. Any thread may use it.
class CLASSLOAD_API MemorySource final : public ByteSource {
 public:
  /// Contents by path.
  using Files = std::map<std::string, Bytes, std::less<>>;

  /// A source of `files`. `location` names it in errors and reports.
  explicit MemorySource(Files files = {}, std::string location = "memory");

  /// Adds the file at `path`, or replaces it.
  void put(std::string path, Bytes content);
  /// Removes the file at `path`, if there is one.
  void remove(std::string_view path);

  /// Never throws SourceError.
  std::optional<Bytes> read(std::string_view path) const override;
  /// The location as it was given.
  std::string location() const override { return location_; }
  /// All files, sorted.
  std::optional<std::vector<std::string>> list() const override;

 private:
  std::string location_;
  mutable std::mutex mutex_;
  Files files_;
};

/// Another source, with each file passed through a function: to decode it, to instrument it, or to hide it.
/// Any thread may use it. It throws what the inner source and the function throw.
class CLASSLOAD_API TransformingSource final : public ByteSource {
 public:
  /// Gives the file's new content, or nullopt to hide it. It sees every file that is read, manifests and resources
  /// too, may be called from several threads at once, and may throw.
  using Transform = std::function<std::optional<Bytes>(std::string_view path, Bytes content)>;

  /// Throws Error if either is null.
  TransformingSource(std::shared_ptr<const ByteSource> inner, Transform transform);

  /// What the function makes of the inner source's file. A class file keeps the CodeSource that it had there.
  std::optional<Bytes> read(std::string_view path) const override;
  /// As the inner source.
  std::string location() const override { return inner_->location(); }
  /// As the inner source.
  std::optional<std::vector<std::string>> list() const override { return inner_->list(); }
  /// As the inner source.
  bool isArchive() const override { return inner_->isArchive(); }

 private:
  friend class vm::SignatureCheck;

  std::shared_ptr<const ByteSource> inner_;
  Transform transform_;
};

/// Files that a function makes when they are asked for. Nothing is remembered. Any thread may use it.
class CLASSLOAD_API GeneratingSource final : public ByteSource {
 public:
  /// Gives the file at `path`, or nullopt if it makes none. It may be called from several threads at once, and may
  /// throw.
  using Generate = std::function<std::optional<Bytes>(std::string_view path)>;

  /// `location` names the source in errors and reports. Throws Error if `generate` is null.
  explicit GeneratingSource(Generate generate, std::string location = "generated");

  /// What the function gives.
  std::optional<Bytes> read(std::string_view path) const override { return generate_(path); }
  /// The location as it was given.
  std::string location() const override { return location_; }

 private:
  Generate generate_;
  std::string location_;
};

}  // namespace classload
