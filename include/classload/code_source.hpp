#pragma once

#include <classload/byte_source.hpp>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace classload {

/// One signer of a class, as `java.security.CodeSigner`. It is a value.
struct CodeSigner {
  /// When the signature was made, as `java.security.Timestamp`.
  struct Timestamp {
    /// The time that the authority stated.
    std::chrono::sys_time<std::chrono::milliseconds> time{};
    /// The authority's X.509 certificate and then its issuers', each in DER.
    std::vector<Bytes> certificates{};

    /// Compares the times and the certificates.
    friend bool operator==(const Timestamp& left, const Timestamp& right) = default;
  };

  /// The signer's X.509 certificate and then its issuers', each in DER.
  std::vector<Bytes> certificates{};
  /// Nullopt if the signature has none.
  std::optional<Timestamp> timestamp{};

  /// Compares the certificates and the timestamps.
  friend bool operator==(const CodeSigner& left, const CodeSigner& right) = default;
};

/// Where a class comes from: what Java code sees in its `CodeSource` and its `Package`. It is a value, for
/// ClassLoader::defineClass().
struct CLASSLOAD_API CodeSource {
  /// The name of the source in errors and reports. It becomes Class::origin().
  std::string location{};
  /// What `CodeSource.getLocation()` gives, such as "file:/opt/lib/a.jar". That is null if this is empty, or has a
  /// scheme that the JDK has no handler for.
  std::string url{};
  /// Who signed the class. The loader takes the host's word for it.
  std::vector<CodeSigner> signers{};
  /// The content of a jar's META-INF/MANIFEST.MF, or empty. It gives the package its versions, and may seal it.
  Bytes manifest{};

  /// Where `classFile` was read from, if it is just what a jar, a folder, a TransformingSource over one, or a loader's
  /// getResource() gave. For any other bytes, all fields are empty. Any thread may call it.
  static CodeSource of(const Bytes& classFile);
  /// The location of `source`, its URL if it has one, and its manifest if it is an archive. It names no signers, as
  /// they may differ for each file. Any thread may call it. Throws what `source` throws.
  static CodeSource of(const ByteSource& source);
};

}  // namespace classload
