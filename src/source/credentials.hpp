#pragma once

#include <string>
#include <string_view>

// A URL's credentials are its user information ("me:password@") and its query ("?token=..."). They go to the server,
// and nowhere else.
namespace classload::vm {

/// A URL that may have credentials. It converts to no string, so each use must say whether it shows the URL or sends
/// it.
class RemoteUrl {
 public:
  explicit RemoteUrl(std::string text) : text_(std::move(text)) {}

  /// Without the credentials: for messages, reports and Java code.
  std::string shown() const;
  /// The whole URL, for whoever makes the request.
  const std::string& withCredentials() const { return text_; }

  /// "#part", or empty.
  std::string fragment() const;
  RemoteUrl withoutFragment() const { return RemoteUrl(text_.substr(0, text_.size() - fragment().size())); }

  /// Whether scheme, host and port are the same (RFC 6454).
  bool hasOriginOf(const RemoteUrl& other) const;
  /// This URL with the user information of `other`, if it has the same origin and none of its own.
  RemoteUrl withUserOf(const RemoteUrl& other) const;
  /// As withUserOf(), and with the query of `other` after its own.
  RemoteUrl withCredentialsOf(const RemoteUrl& other) const;

 private:
  std::string text_;
};

/// A path as it is, or a URL without its credentials. A `jar:` URL may have its query before "!/" or at its end.
std::string withoutCredentials(std::string_view location);

/// For text that may quote URLs, such as a command line: each word with "://" loses its credentials.
std::string withoutCredentialsInText(std::string_view text);

}  // namespace classload::vm
