#pragma once

#include <classload/byte_source.hpp>

#include <cstdint>
#include <memory>
#include <string>

#include "source/file_stream.hpp"
#include "source/jar/manifest.hpp"
#include "source/signing/signer_list.hpp"

namespace classload::vm {

/// One folder, jar or other source of a SearchPath. Immutable; keeping it keeps no file open.
struct PathElement {
  enum class Origin : std::uint8_t {
    Given,     ///< a location of the class path, or a jar of its wildcard
    Nested,    ///< the classes or a library of a given WAR or Spring Boot jar
    Manifest,  ///< reached through a manifest's Class-Path: searched, but not the user's to judge
  };

  std::string location;  ///< for people: as the user wrote it, or "app.war!/WEB-INF/lib/a.jar"
  std::string url;       ///< the code source, encoded as Java does: "file:/a%20b/c.jar"; empty for a host's own source
  std::string file;      ///< the canonical path of the file or folder that holds it; empty if it is not on disk
  std::size_t ordinal = 0;     ///< its place in the order of search, from 0; skipped elements count
  std::size_t givenIndex = 0;  ///< the location of the ClassPath that led to it
  Origin origin = Origin::Given;
  std::string addedBy;     ///< the location of the jar that holds or names it; empty if it was given
  std::string skipReason;  ///< why it is not searched, such as "no such file or directory"; empty if it is
  bool isArchive = false;
  /// Whether the JDK's own `file:` and `jar:` handlers would read the same bytes. If not, resources must come from us.
  bool javaCanOpen = false;
  /// Whether its files are read from a jar or a folder on disk, or a jar within one, and no hook has changed them.
  bool isAsOnDisk = false;
  std::shared_ptr<const Manifest> manifest;  ///< seals and package versions; null if it has none
  std::weak_ptr<const ByteSource> source;    ///< expired if it was skipped, and after the path is closed

  bool skipped() const { return !skipReason.empty(); }
};

using PathElementPtr = std::shared_ptr<const PathElement>;

/// A file that a search found.
struct FoundFile {
  Bytes bytes;
  PathElementPtr element;
  std::string entry;  ///< its real name in the element: "META-INF/versions/11/a/B.class" in a multi-release jar
  /// Set by SearchPath::locate: whether Java would read this same file at url(). That may hold where it does not for
  /// the whole element, as in a signed jar.
  bool javaCanOpen = false;
  SignerList signers{};
  Bytes deflated{};       ///< as in FileContent
  std::uint32_t crc = 0;  ///< as in FileContent
  /// Set by SearchPath::locate in place of `bytes`, if the file could be found without reading it. It may give null
  /// for a folder.
  std::function<std::unique_ptr<FileStream>()> open{};
  /// Whether that stream reads the whole file before it gives a byte, as it does to check a signature.
  bool isReadWhole = false;

  /// "file:/dir/a.txt" or "jar:file:/a.jar!/a.txt"; empty if the element has no URL.
  std::string url() const;
};

}  // namespace classload::vm
