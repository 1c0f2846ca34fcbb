#pragma once

#include <classload/class_path.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "source/file_content.hpp"
#include "source/file_stream.hpp"
#include "source/path/address.hpp"
#include "source/signing/signer_list.hpp"

namespace classload::vm {

/// A location that has been opened and passed through the hooks. The fields are as in PathElement.
struct OpenLocation {
  std::string location;
  std::string url;
  std::string file;
  std::shared_ptr<const ByteSource> source;
  /// Whether there is a file or a folder at a path, without reading it. Null if the source cannot tell.
  std::function<bool(std::string_view)> contains;
  /// Reads as `source` does, and gives the deflated form too. Null unless the bytes come straight from a jar.
  std::function<std::optional<FileContent>(std::string_view)> readFromJar;
  /// Opens a file without reading it, and checks no signature. Null unless the files are a jar's or a folder's own.
  std::function<std::unique_ptr<FileStream>(std::string_view)> openStream;
  /// SignedSource::signersOf; null if no signatures are checked.
  std::function<SignerList(std::string_view)> signersOf;
  /// Gives the files below a folder, as a source at a location. Null unless `source` has them under new paths.
  std::function<std::shared_ptr<const ByteSource>(const std::string& folder, const std::string& location)> renamedBelow;
  bool javaCanOpen = false;
  bool isAsOnDisk = false;
  /// What Java would read at `url`, if a hook has put another source in its place; otherwise null.
  std::shared_ptr<const ByteSource> unwrapped;
  std::size_t depth = 0;  ///< how many archives it lies within

  std::optional<FileContent> read(std::string_view path) const;
};

/// Opens locations. Each method throws UnusableLocation for what a class path skips, and lets all else pass.
class LocationOpener {
 public:
  LocationOpener(const std::vector<SourceHook>& hooks, bool checksSignatures)
      : hooks_(hooks), checksSignatures_(checksSignatures) {}

  OpenLocation open(const Address& address, const std::string& location) const;
  /// A source of the host's own.
  OpenLocation adopt(std::shared_ptr<const ByteSource> source) const;
  /// The jar, class file or folder at `entry` of `archive`.
  OpenLocation openWithin(const OpenLocation& archive, const std::string& entry) const;
  /// The files below `folder` of `archive`, which ends in '/'.
  static OpenLocation folderWithin(const OpenLocation& archive, const std::string& folder);

 private:
  OpenLocation openLocal(const Address& address) const;
  OpenLocation openRemote(const RemoteUrl& url) const;

  const std::vector<SourceHook>& hooks_;
  bool checksSignatures_;
};

}  // namespace classload::vm
