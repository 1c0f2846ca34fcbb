#include "source/path/open_location.hpp"

#include <classload/sources.hpp>

#include <utility>

#include "base/ascii.hpp"
#include "base/input_limits.hpp"
#include "base/text.hpp"
#include "source/file.hpp"
#include "source/jar/encrypted_jar.hpp"
#include "source/jar/zip_file.hpp"
#include "source/signing/signed_jar.hpp"
#include "source/signing/signed_source.hpp"
#include "source/url.hpp"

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
Place describe(std::shared_ptr<const ByteSource> source) {
  Place place;
  place.location = withoutCredentials(source->location());
  if (const auto jar = std::dynamic_pointer_cast<const JarSource>(source)) {
    place.file = jar->file();
    if (!place.file.empty()) place.url = fileUrl(place.file);
    place.contains = [jar](std::string_view path) { return jar->contains(path); };
    place.readFromJar = [jar](std::string_view path) { return ZipFile::of(*jar).read(path); };
    place.openStream = [jar](std::string_view path) { return openFileStream(jar, path); };
  } else if (const auto folder = std::dynamic_pointer_cast<const DirectorySource>(source)) {
    place.file = folder->file();
    place.url = fileUrl(place.file) + (place.file.ends_with('/') ? "" : "/");
    place.contains = [folder](std::string_view path) { return folder->contains(path); };
    place.openStream = [folder](std::string_view path) { return openFileStream(folder, path); };
  }
  place.javaCanOpen = !place.url.empty();
  place.source = std::move(source);
  return place;
}

/// What Java would read from the source of `place`, for a comparison only. So no signature is checked.
std::shared_ptr<const ByteSource> storedFilesOf(const Place& place) {
  if (!place.readFromJar) return place.source;
  return std::make_shared<GeneratingSource>([read = place.readFromJar](std::string_view path) {
    std::optional<FileContent> content = read(path);
    return content ? std::optional(std::move(content->bytes)) : std::nullopt;
  });
}

/// Takes over what `source` can tell about signers and folders.
void noteSignersAndFolders(Place& place, const std::shared_ptr<const ByteSource>& source) {
  if (const auto plain = std::dynamic_pointer_cast<const DecryptedSource>(source)) {
    place.contains = [plain](std::string_view path) { return plain->contains(path); };
  }
  if (const auto checked = std::dynamic_pointer_cast<const SignedSource>(source)) {
    place.signersOf = [checked](std::string_view path) { return checked->signersOf(path); };
  }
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

std::optional<FileContent> Place::read(std::string_view path) const {
  if (readFromJar) return readFromJar(path);
  std::optional<Bytes> bytes = source->read(path);
  return bytes ? std::optional(FileContent{std::move(*bytes)}) : std::nullopt;
}

Place PlaceOpener::open(const Address& address, const std::string& location) const {
  Place place = address.url ? openRemote(*address.url) : openLocal(address);
  for (const std::string& entry : address.entries) place = openWithin(place, entry);
  place.location = location;
  return place;
}

Place PlaceOpener::adopt(std::shared_ptr<const ByteSource> source) const {
  Place place = describe(std::move(source));
  const std::shared_ptr<const ByteSource> given = place.source;
  const std::shared_ptr<const ByteSource> checked = checksSignatures_ ? withSignaturesChecked(given) : given;
  noteSignersAndFolders(place, checked);
  // A hook gets the JarSource itself, which checks what is read from it.
  for (const SourceHook& hook : hooks_) {
    if (!hook.wrap) continue;
    std::shared_ptr<const ByteSource> wrapped = hook.wrap(place.source);
    if (!wrapped) throw Error(concat("a SourceHook gave no source in place of ", place.location));
    if (wrapped == place.source) continue;
    if (std::exchange(place.javaCanOpen, false)) place.unwrapped = storedFilesOf(place);
    place.readFromJar = nullptr;
    place.openStream = nullptr;
    place.source = std::move(wrapped);
    noteSignersAndFolders(place, place.source);
  }
  if (checked != given) place.readFromJar = nullptr;
  return place;
}

Place PlaceOpener::openLocal(const Address& address) const {
  const std::string& path = address.path;
  if (address.rules == LocationRules::Manifest) {
    if (path.ends_with('/')) return adopt(std::make_shared<DirectorySource>(path));
    if (isFolder(path)) throw UnusableLocation(path, "in a Class-Path, a folder's name must end in '/'");
    Place place = adopt(std::make_shared<JarSource>(path));
    place.url = fileUrl(path);  // the JDK resolves no links here, and the jar's own Class-Path starts from this
    return place;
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
  Place place = adopt(openClassFile(path));
  place.file = canonicalPath(path).value_or(path);
  place.url = fileUrl(place.file);
  return place;
}

Place PlaceOpener::openRemote(const RemoteUrl& url) const {
  const std::string shown = url.shown();
  for (const SourceHook& hook : hooks_) {
    if (std::shared_ptr<const ByteSource> source = hook.open ? hook.open(url.withCredentials()) : nullptr) {
      Place place = adopt(std::move(source));
      if (place.url.empty()) place.url = schemeOf(place.location).empty() ? shown : place.location;
      return place;
    }
  }
  const std::string_view scheme = schemeOf(shown);
  if (equalsIgnoringCase(scheme, "file")) throw UnusableLocation(shown, "it names a file on another machine");
  throw UnusableLocation(shown, concat("no such file, and no SourceHook of this path opens \"", scheme, ":\" URLs"));
}

Place PlaceOpener::openWithin(const Place& archive, const std::string& entry) const {
  const std::string location = concat(archive.location, archive.location.ends_with('/') ? "" : kWithin, entry);
  if (archive.depth >= kMaxJarNesting) {
    throw UnusableLocation(location, concat("over the limit of ", kMaxJarNesting, " for jars within jars"));
  }
  std::optional<Bytes> content = archive.source->read(entry);
  if (!content) {
    Place folder = folderWithin(archive, entry.ends_with('/') ? entry : entry + '/');
    const std::optional<std::vector<std::string>> files = folder.source->list();
    if (files && files->empty()) throw UnusableLocation(location, "no such entry");
    return folder;
  }
  Place place = adopt(openBytes(std::move(*content), location));
  place.url = urlWithin(archive.url, entry);
  if (!place.url.empty() && place.source->isArchive()) place.url += kWithin;
  place.file = archive.file;
  place.depth = archive.depth + 1;
  return place;
}

Place PlaceOpener::folderWithin(const Place& archive, const std::string& folder) {
  Place place = archive;
  place.location = concat(archive.location, archive.location.ends_with('/') ? "" : kWithin, folder);
  place.url = urlWithin(archive.url, folder);
  place.source = std::make_shared<FolderOfArchive>(archive.source, folder, place.location);
  if (archive.unwrapped) place.unwrapped = std::make_shared<FolderOfArchive>(archive.unwrapped, folder, place.location);
  place.contains = below(folder, archive.contains);
  place.readFromJar = below(folder, archive.readFromJar);
  place.openStream = below(folder, archive.openStream);
  place.signersOf = below(folder, archive.signersOf);
  ++place.depth;
  return place;
}

}  // namespace classload::vm
