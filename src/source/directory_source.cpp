#include <classload/sources.hpp>

#include <algorithm>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/exception.hpp>
#include <boost/filesystem/operations.hpp>

#include "base/text.hpp"
#include "source/file_stream.hpp"
#include "source/pooled_file.hpp"
#include "source/source_label.hpp"

namespace classload {
namespace {

namespace fs = boost::filesystem;

/// The file that `path` names below `root`. Each ".." is taken out first: after a link it would lead elsewhere.
std::optional<std::string> pathBelow(const std::string& root, std::string_view path) {
  if (path.starts_with('/')) return std::nullopt;
  if (path.find("..") == std::string_view::npos) return vm::concat(root, '/', path);
  const fs::path normal = fs::path(std::string(path)).lexically_normal();
  if (std::find(normal.begin(), normal.end(), "..") != normal.end()) return std::nullopt;
  return (root / normal).string();
}

/// Lists the files below `folder`. `ancestors` has the canonical folders above it, so that a cycle of links ends.
void collectFiles(const fs::path& folder, const std::string& prefix, std::vector<fs::path>& ancestors,
                  std::vector<std::string>& files) {
  const fs::path canonical = fs::canonical(folder);
  if (std::find(ancestors.begin(), ancestors.end(), canonical) != ancestors.end()) return;
  ancestors.push_back(canonical);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    boost::system::error_code brokenLink;
    const fs::file_status status = entry.status(brokenLink);
    std::string name = prefix + entry.path().filename().string();
    if (fs::is_directory(status)) {
      collectFiles(entry.path(), name + '/', ancestors, files);
    } else if (fs::is_regular_file(status)) {
      files.push_back(std::move(name));
    }
  }
  ancestors.pop_back();
}

class LooseFileStream final : public vm::FileStream {
 public:
  LooseFileStream(vm::File file, const std::string& fullPath, std::string folder, std::string_view path)
      : file_(std::move(file), fullPath), folder_(std::move(folder)), path_(path) {}

  std::uint64_t size() const override { return file_.size(); }

  std::size_t read(std::span<std::uint8_t> buffer) override {
    const std::size_t count = file_.readAt(position_, buffer).count;
    position_ += count;
    return count;
  }

  Bytes readAll() const override {
    vm::checkFileSize(folder_, path_, size());
    vm::Buffer content(size());
    if (file_.readAt(0, content.span()).count == size()) return std::move(content).finish();
    throw SourceError(vm::concat("cannot read ", path_, " in ", folder_, ": it was cut short while being read"));
  }

 private:
  vm::PooledFile file_;
  std::string folder_;
  std::string path_;
  std::uint64_t position_ = 0;
};

}  // namespace

std::unique_ptr<vm::FileStream> vm::openFileStream(const std::shared_ptr<const DirectorySource>& folder,
                                                   std::string_view path) {
  const std::optional<std::string> full = pathBelow(folder->file(), path);
  std::optional<File> opened = full ? File::open(*full) : std::nullopt;
  return opened ? std::make_unique<LooseFileStream>(std::move(*opened), *full, folder->location(), path) : nullptr;
}

DirectorySource::DirectorySource(std::string path)
    : location_(std::move(path)), labeler_(std::make_shared<vm::SourceLabeler>()) {
  std::optional<std::string> canonical = vm::canonicalPath(location_);
  if (!canonical) throw UnusableLocation(location_, "no such file or folder");
  if (!vm::isFolder(*canonical)) throw UnusableLocation(location_, "not a folder");
  file_ = std::move(*canonical);
}

std::optional<Bytes> DirectorySource::read(std::string_view path) const {
  const std::optional<std::string> full = pathBelow(file_, path);
  if (!full) return std::nullopt;
  const std::optional<vm::File> opened = vm::File::open(*full);
  if (!opened) return std::nullopt;
  vm::checkFileSize(location_, path, opened->size());
  return labeler_->label(*this, path, opened->readAll(*full));
}

bool DirectorySource::contains(std::string_view path) const {
  const std::optional<std::string> full = pathBelow(file_, path);
  return full && vm::pathExists(*full);
}

std::optional<std::vector<std::string>> DirectorySource::list() const {
  std::vector<std::string> files;
  std::vector<fs::path> ancestors;
  try {
    collectFiles(file_, "", ancestors, files);
  } catch (const fs::filesystem_error& error) {
    throw SourceError(vm::concat("cannot list ", error.path1().string(), ": ", error.code().message()));
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace classload
