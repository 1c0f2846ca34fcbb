#include "source/path/open_location.hpp"

#include <classload/sources.hpp>

#include <utility>

#include "base/ascii.hpp"
#include "base/input_limits.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "source/file.hpp"
#include "source/jar/encrypted_jar.hpp"
#include "source/jar/zip_file.hpp"
#include "source/path/renaming_source.hpp"
#include "source/signing/signed_jar.hpp"
#include "source/signing/signed_source.hpp"
#include "source/source_label.hpp"

namespace classload::vm {
namespace {

class FolderOfArchive final : public ByteSource {
 public:
  FolderOfArchive(std::shared_ptr<const ByteSource> archive, std::string folder, std::string location)
      : archive_(std::move(archive)), folder_(std::move(folder)), location_(std::move(location)) {}

  std::optional<Bytes> read(std::string_view path) const override { return archive_->read(concat(folder_, path)); }
  std::string location() const override { return location_; }
  bool isArchive() const override { return archive_->isArchive(); }

  std::optional<std::vector<std::string>> list() const override {
    std::optional<std::vector<std::string>> files = archive_->list();
    if (!files) return std::nullopt;
    std::erase_if(*files, [&](const std::string& file) { return !file.starts_with(folder_); });
    for (std::string& file : *files) file.erase(0, folder_.size());
    return files;
  }

 private:
  std::shared_ptr<const ByteSource> archive_;
  std::string folder_;
  std::string location_;
};

std::string fileUrl(std::string_view path) { return concat("file:", encodeUrlPath(path)); }

/// The URL of `entry` in the archive at `url`.
std::string urlWithin(const std::string& url, std::string_view entry) {
  if (url.empty()) return {};
  return url.ends_with('/') ? url + encodeUrlPath(entry) : concat("jar:", url, kWithin, encodeUrlPath(entry));
}

/// Fills in what is known of the library's own sources.
OpenLocation describe(std::shared_ptr<const ByteSource> source) {
  OpenLocation opened;
  opened.location = withoutCredentials(source->location());
  if (const auto jar = std::dynamic_pointer_cast<const JarSource>(source)) {
    opened.file = jar->file();
    if (!opened.file.empty()) opened.url = urlOf(*jar);
    opened.contains = [jar](std::string_view path) { return jar->contains(path); };
    opened.readFromJar = [jar](std::string_view path) { return ZipFile::of(*jar).read(path); };
    opened.openStream = [jar](std::string_view path) { return openFileStream(jar, path); };
  } else if (const auto folder = std::dynamic_pointer_cast<const DirectorySource>(source)) {
    opened.file = folder->file();
    opened.url = urlOf(*folder);
    opened.contains = [folder](std::string_view path) { return folder->contains(path); };
    opened.openStream = [folder](std::string_view path) { return openFileStream(folder, path); };
  }
  opened.javaCanOpen = opened.isAsOnDisk = !opened.url.empty();
  opened.source = std::move(source);
  return opened;
}

class UncheckedJar final : public ByteSource {
 public:
  explicit UncheckedJar(const OpenLocation& jar) : jar_(jar.source), read_(jar.readFromJar) {}

  std::optional<Bytes> read(std::string_view path) const override {
    std::optional<FileContent> content = read_(path);
    return content ? std::optional(std::move(content->bytes)) : std::nullopt;
  }
  std::string location() const override { return jar_->location(); }
  std::optional<std::vector<std::string>> list() const override { return jar_->list(); }

 private:
  std::shared_ptr<const ByteSource> jar_;
  decltype(OpenLocation::readFromJar) read_;
};

/// What Java would read from the source of `opened`, for a comparison only. So no signature is checked.
std::shared_ptr<const ByteSource> storedFilesOf(const OpenLocation& opened) {
  return opened.readFromJar ? std::make_shared<UncheckedJar>(opened) : opened.source;
}

/// Takes over what `source` can tell about signers and folders.
void noteSignersAndFolders(OpenLocation& opened, const std::shared_ptr<const ByteSource>& source) {
  if (const auto plain = std::dynamic_pointer_cast<const DecryptedSource>(source)) {
    opened.contains = [plain](std::string_view path) { return plain->contains(path); };
  }
  if (const auto renaming = std::dynamic_pointer_cast<const RenamingSource>(source)) {
    opened.contains = [renaming](std::string_view path) { return renaming->contains(path); };
    if (!opened.renamedBelow) opened.renamedBelow = std::bind_front(&RenamingSource::below, renaming);
  }
  if (const auto checked = std::dynamic_pointer_cast<const SignedSource>(source)) {
    opened.signersOf = [checked](std::string_view path) { return checked->signersOf(path); };
  }
}

std::shared_ptr<const ByteSource> wrappedBy(const SourceHook& hook, const std::shared_ptr<const ByteSource>& source,
                                            const std::string& location) {
  std::shared_ptr<const ByteSource> wrapped = hook.wrap(source);
  if (!wrapped) throw Error(concat("a SourceHook gave no source in place of ", location));
  return wrapped;
}

/// `ask` for the paths below `folder`; null if `ask` is.
template <class Answer>
std::function<Answer(std::string_view)> below(const std::string& folder, std::function<Answer(std::string_view)> ask) {
  if (!ask) return nullptr;
  return [folder, ask = std::move(ask)](std::string_view path) { return ask(concat(folder, path)); };
}

std::shared_ptr<const ByteSource> openClassFile(const std::string& path) {
  const std::optional<File> file = File::open(path);
  if (!file) throw UnusableLocation(path, "no such file or folder");
  checkFileSize(path, path, file->size());
  return std::make_shared<ClassFileSource>(file->readAll(path), path);
}

}  // namespace

std::shared_ptr<const ByteSource> folderOfArchive(std::shared_ptr<const ByteSource> archive, const std::string& folder,
                                                  const std::string& location) {
  if (const auto* renaming = dynamic_cast<const RenamingSource*>(archive.get()))
    return renaming->below(folder, location);
  return std::make_shared<FolderOfArchive>(std::move(archive), folder, location);
}

std::optional<FileContent> OpenLocation::read(std::string_view path) const {
  if (readFromJar) return readFromJar(path);
  std::optional<Bytes> bytes = source->read(path);
  return bytes ? std::optional(FileContent{std::move(*bytes)}) : std::nullopt;
}

OpenLocation LocationOpener::open(const Address& address, const std::string& location) const {
  OpenLocation opened = address.url ? openRemote(*address.url) : openLocal(address);
  for (const std::string& entry : address.entries) opened = openWithin(opened, entry);
  opened.location = location;
  return opened;
}

OpenLocation LocationOpener::adopt(std::shared_ptr<const ByteSource> source) const {
  OpenLocation opened = describe(std::move(source));
  const std::shared_ptr<const ByteSource> given = opened.source;
  const std::shared_ptr<const ByteSource> checked = checksSignatures_ ? withSignaturesChecked(given) : given;
  noteSignersAndFolders(opened, checked);
  // A hook gets the JarSource itself, which checks what is read from it.
  for (const SourceHook& hook : hooks_) {
    if (!hook.wrap) continue;
    std::shared_ptr<const ByteSource> wrapped = wrappedBy(hook, opened.source, opened.location);
    if (wrapped == opened.source) continue;
    if (opened.renamedBelow) {
      opened.renamedBelow = [hook, inner = std::move(opened.renamedBelow)](const std::string& folder,
                                                                           const std::string& location) {
        return wrappedBy(hook, inner(folder, location), location);
      };
    }
    if (std::exchange(opened.javaCanOpen, false)) opened.unwrapped = storedFilesOf(opened);
    opened.isAsOnDisk = false;
    opened.readFromJar = nullptr;
    opened.openStream = nullptr;
    opened.source = std::move(wrapped);
    noteSignersAndFolders(opened, opened.source);
  }
  if (checked != given) opened.readFromJar = nullptr;
  return opened;
}

OpenLocation LocationOpener::openLocal(const Address& address) const {
  const std::string& path = address.path;
  if (address.rules == LocationRules::Manifest) {
    if (path.ends_with('/')) return adopt(std::make_shared<DirectorySource>(path));
    if (isFolder(path))
      throw UnusableLocation(path, "in a Class-Path or a URLClassLoader, a folder's name must end in '/'");
    OpenLocation opened = adopt(std::make_shared<JarSource>(path));
    opened.url = fileUrl(path);  // the JDK resolves no links here, and the jar's own Class-Path starts from this
    return opened;
  }
  if (address.rules == LocationRules::MainJar) return adopt(std::make_shared<JarSource>(path));
  if (address.rules == LocationRules::Java && !schemeOf(path).empty() && !pathExists(path)) {
    throw UnusableLocation(withoutCredentials(path), "a class path takes file names, not URLs");
  }
  if (isFolder(path)) return adopt(std::make_shared<DirectorySource>(path));
  if (!path.ends_with(".class")) return adopt(std::make_shared<JarSource>(path));
  if (address.rules == LocationRules::Java) {
    throw UnusableLocation(path, "a class path takes the folder above a class's package, not the class file");
  }
  OpenLocation opened = adopt(openClassFile(path));
  opened.file = canonicalPath(path).value_or(path);
  opened.url = fileUrl(opened.file);
  return opened;
}

OpenLocation LocationOpener::openRemote(const RemoteUrl& url) const {
  const std::string shown = url.shown();
  for (const SourceHook& hook : hooks_) {
    if (std::shared_ptr<const ByteSource> source = hook.open ? hook.open(url.withCredentials()) : nullptr) {
      OpenLocation opened = adopt(std::move(source));
      if (opened.url.empty()) opened.url = schemeOf(opened.location).empty() ? shown : opened.location;
      return opened;
    }
  }
  const std::string_view scheme = schemeOf(shown);
  if (equalsIgnoringCase(scheme, "file")) throw UnusableLocation(shown, "it names a file on another machine");
  throw UnusableLocation(shown, concat("no such file, and no SourceHook of this path opens \"", scheme, ":\" URLs"));
}

OpenLocation LocationOpener::openWithin(const OpenLocation& archive, const std::string& entry) const {
  const std::string location = concat(archive.location, archive.location.ends_with('/') ? "" : kWithin, entry);
  if (archive.depth >= kMaxJarNesting) {
    throw UnusableLocation(location, concat("over the limit of ", kMaxJarNesting, " for jars within jars"));
  }
  std::optional<Bytes> content = archive.source->read(entry);
  if (!content) {
    OpenLocation folder = folderWithin(archive, entry.ends_with('/') ? entry : entry + '/');
    const std::optional<std::vector<std::string>> files = folder.source->list();
    if (files && files->empty()) throw UnusableLocation(location, "no such entry");
    return folder;
  }
  OpenLocation opened = adopt(openBytes(std::move(*content), location));
  opened.url = urlWithin(archive.url, entry);
  if (!opened.url.empty() && opened.source->isArchive()) opened.url += kWithin;
  opened.file = archive.file;
  opened.isAsOnDisk = archive.isAsOnDisk && opened.openStream;  // a hook that replaces the source leaves no stream
  opened.depth = archive.depth + 1;
  return opened;
}

OpenLocation LocationOpener::folderWithin(const OpenLocation& archive, const std::string& folder) {
  OpenLocation opened = archive;
  opened.location = concat(archive.location, archive.location.ends_with('/') ? "" : kWithin, folder);
  opened.url = urlWithin(archive.url, folder);
  opened.source = folderOfArchive(archive.source, folder, opened.location);
  if (archive.unwrapped)
    opened.unwrapped = std::make_shared<FolderOfArchive>(archive.unwrapped, folder, opened.location);
  opened.contains = below(folder, archive.contains);
  opened.readFromJar = below(folder, archive.readFromJar);
  opened.openStream = below(folder, archive.openStream);
  opened.signersOf = below(folder, archive.signersOf);
  if (archive.renamedBelow) {  // packages start from this folder
    opened.source = archive.renamedBelow(folder, opened.location);
    opened.renamedBelow = [folder, outer = archive.renamedBelow](const std::string& inner,
                                                                 const std::string& location) {
      return outer(folder + inner, location);
    };
    opened.contains = nullptr;
    noteSignersAndFolders(opened, opened.source);
  }
  ++opened.depth;
  return opened;
}

}  // namespace classload::vm
