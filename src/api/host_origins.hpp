#pragma once

#include <classload/code_source.hpp>

#include <mutex>
#include <vector>

#include "model/class_origin.hpp"

namespace classload::vm {

/// Makes the origins of the classes that one loader of the host's defines. They share their manifests and signers, so
/// each of those is parsed once. Thread-safe, and needs no Mutator.
class HostOrigins {
 public:
  /// From the label of `classFile`, if it has one. `location`, unless it is empty, is shown in place of the label's.
  ClassOrigin fromLabel(const Bytes& classFile, std::string_view location);
  /// Throws Error for a malformed URL or certificate, and SourceError for a malformed manifest.
  ClassOrigin fromCodeSource(const CodeSource& source);

 private:
  struct KnownManifest {
    Bytes content;
    /// Null if it is malformed.
    std::shared_ptr<const Manifest> parsed;
  };

  /// Null if `content` is empty or malformed.
  std::shared_ptr<const Manifest> manifestOf(const Bytes& content);
  SignerList signersOf(const CodeSource& source);

  std::mutex mutex_;
  std::vector<KnownManifest> manifests_;
  std::vector<SignerList> signers_;
};

}  // namespace classload::vm
