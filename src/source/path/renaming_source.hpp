#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "source/signing/signed_source.hpp"

namespace classload::vm {

/// A source that gives the files of another under new paths, so that what is known of the other's folders and signers
/// no longer applies. A class path knows only this interface, and so does not link relocation in.
class RenamingSource : public SignedSource {
 public:
  /// Whether there is a file or a folder at `path`. False if the files cannot be listed.
  virtual bool contains(std::string_view path) const = 0;
  /// The files below `folder` of the other source, renamed with that as their root.
  virtual std::shared_ptr<const ByteSource> below(const std::string& folder, const std::string& location) const = 0;
};

/// The files below `folder` of `archive`, which ends in '/', as a source at `location`.
std::shared_ptr<const ByteSource> folderOfArchive(std::shared_ptr<const ByteSource> archive, const std::string& folder,
                                                  const std::string& location);

}  // namespace classload::vm
