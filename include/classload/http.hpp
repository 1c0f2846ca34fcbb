#pragma once

#include <classload/class_path.hpp>
#include <classload/sources.hpp>

#include <chrono>

/// Classes over HTTP and HTTPS. Link `classload::http`. Any thread may call these functions and use their sources.
namespace classload::http {

/// How to talk to a server. Its certificate and its name are always verified.
struct Options {
  /// Lines such as "Authorization: Bearer x". A redirect to another server does not get them.
  std::vector<std::string> headers{};
  /// The SHA-256 that a download must have, in hexadecimal. A URL may carry its own, as "...#sha256=HEX".
  std::string sha256{};
  /// A PEM file of the authorities to trust. By default that of SSL_CERT_FILE, or else the system's.
  std::string caFile{};
  /// The time for one file, from connecting to its last byte, with all redirects and retries. Zero is no limit.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  /// The size of one file, after any gzip encoding is undone.
  std::size_t maxBytes = std::size_t{256} << 20;
  /// How many redirects are followed. One from HTTPS to HTTP never is.
  int maxRedirects = 5;
  /// The proxy's URL, or "" for none. By default, as the variables http_proxy, https_proxy and no_proxy say.
  std::optional<std::string> proxy{};
  /// The statuses that mean "no such file". Add 403 for an S3 bucket that may be read but not listed.
  std::vector<int> notFoundStatuses{404};
};

/// The file at `url`, or nullopt if the server answers with one of `notFoundStatuses`. Throws SourceError for any other
/// answer but 200, for a broken connection, past a limit, and for a wrong SHA-256; Error for malformed options or a
/// malformed fragment.
CLASSLOAD_API std::optional<Bytes> download(const std::string& url, const Options& options = {});

/// A URL whose path ends in '/' is a folder, of which each file is fetched when it is read. Any other is a jar or a
/// class file, which is downloaded at once and held in memory. Throws as download() does; UnusableLocation if there is
/// no such file; SourceError for content that is cut short or is something else, such as a login page; and Error for a
/// folder with a SHA-256.
CLASSLOAD_API std::shared_ptr<const ByteSource> open(const std::string& url, const Options& options = {});

/// Lets a class path open `http:` and `https:` URLs, as open() does.
CLASSLOAD_API SourceHook urls(Options options = {});

}  // namespace classload::http
