#include "source/credentials.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "base/url.hpp"

namespace classload::vm {
namespace {

/// The pieces of a URL, each with its punctuation, so that joining them gives the URL again.
struct UrlPieces {
  std::string_view scheme;       ///< "https://"
  std::string_view user;         ///< "me:password@"
  std::string_view hostAndPort;  ///< "example.org:8443"
  std::string_view path;         ///< "/a.jar"
  std::string_view query;        ///< "?token=1"
  std::string_view fragment;     ///< "#sha256=00"
};

/// "8443" for "[::1]:8443"; empty if there is no port.
std::string_view portOf(std::string_view hostAndPort) {
  const std::size_t colon = hostAndPort.find_last_of(":]");
  return colon != std::string_view::npos && hostAndPort[colon] == ':' ? hostAndPort.substr(colon + 1) : "";
}

/// The length of the user information at the start of `rest`, which follows the "//".
std::size_t userLength(std::string_view rest) {
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  const std::size_t length = authority.rfind('@') + 1;
  // People type passwords with a bare '/', '?' or '#'. What then looks like the port is no number.
  const std::string_view port = portOf(authority.substr(length));
  const bool isHost = !authority.ends_with(':') && std::all_of(port.begin(), port.end(), isAsciiDigit);
  return isHost ? length : rest.rfind('@') + 1;
}

UrlPieces piecesOf(std::string_view url) {
  const auto take = [&](std::size_t length) {
    const std::string_view piece = url.substr(0, length);
    url.remove_prefix(piece.size());
    return piece;
  };
  UrlPieces pieces;
  const std::size_t afterColon = url.find(':') + 1;
  // A web URL that was typed with too few or too many slashes still has its password next.
  const bool isWeb = startsIgnoringCase(url, "http:") || startsIgnoringCase(url, "https:");
  const bool hasHost = isWeb || url.substr(afterColon).starts_with("//");
  pieces.scheme = take(isWeb ? url.find_first_not_of('/', afterColon) : afterColon + (hasHost ? 2 : 0));
  if (hasHost) {
    pieces.user = take(userLength(url));
    pieces.hostAndPort = take(url.find_first_of("/?#"));
  }
  pieces.path = take(url.find_first_of("?#"));
  pieces.query = take(url.find('#'));
  pieces.fragment = url;
  return pieces;
}

std::string originOf(const UrlPieces& url) {
  const std::string_view usualPort = equalsIgnoringCase(url.scheme, "https://")  ? ":443"
                                     : equalsIgnoringCase(url.scheme, "http://") ? ":80"
                                                                                 : "";
  return concat(url.scheme, url.hostAndPort, portOf(url.hostAndPort).empty() ? usualPort : "");
}

}  // namespace

std::string RemoteUrl::shown() const {
  const UrlPieces url = piecesOf(text_);
  return concat(url.scheme, url.hostAndPort, url.path, url.fragment);
}

std::string RemoteUrl::fragment() const { return std::string(piecesOf(text_).fragment); }

bool RemoteUrl::hasOriginOf(const RemoteUrl& other) const {
  return equalsIgnoringCase(originOf(piecesOf(text_)), originOf(piecesOf(other.text_)));
}

RemoteUrl RemoteUrl::withUserOf(const RemoteUrl& other) const {
  const UrlPieces url = piecesOf(text_);
  if (!url.user.empty() || !hasOriginOf(other)) return *this;
  return RemoteUrl(std::string(text_).insert(url.scheme.size(), piecesOf(other.text_).user));
}

RemoteUrl RemoteUrl::withCredentialsOf(const RemoteUrl& other) const {
  RemoteUrl joined = withUserOf(other);
  const std::string_view query = piecesOf(other.text_).query;
  if (query.empty() || !hasOriginOf(other)) return joined;
  const UrlPieces url = piecesOf(text_);
  joined.text_.insert(joined.text_.size() - url.fragment.size(),
                      concat(url.query.empty() ? '?' : '&', query.substr(1)));
  return joined;
}

std::string withoutCredentials(std::string_view location) {
  constexpr std::string_view kJar = "jar:";
  const std::size_t afterBlanks = std::min(location.find_first_not_of(kBlanks), location.size());
  std::size_t start = afterBlanks;
  while (startsIgnoringCase(location.substr(start), kJar)) start += kJar.size();
  const std::size_t end = start == afterBlanks ? location.size() : std::min(location.find(kWithin), location.size());
  const std::string_view url = location.substr(start, end - start);
  // These two name files, in whose names a '?' is no query.
  const std::string_view scheme = schemeOf(url);
  if (scheme.empty() || equalsIgnoringCase(scheme, "file") || equalsIgnoringCase(scheme, "sqlite")) {
    return std::string(location);
  }
  const std::string_view entries = location.substr(end, location.find('?', end) - end);
  return concat(location.substr(0, start), RemoteUrl(std::string(url)).shown(), entries);
}

std::string withoutCredentialsInText(std::string_view text) {
  std::string cleaned;
  for (std::size_t slashes = text.find("://"); slashes != std::string_view::npos; slashes = text.find("://")) {
    std::size_t start = slashes;
    while (start > 0 && (isAsciiLetter(text[start - 1]) || isAsciiDigit(text[start - 1]))) --start;
    if (start >= 4 && startsIgnoringCase(text.substr(start - 4), "jar:")) start -= 4;
    const std::size_t end = std::min(text.find_first_of(kBlanks, slashes), text.size());
    cleaned += concat(text.substr(0, start), withoutCredentials(text.substr(start, end - start)));
    text.remove_prefix(end);
  }
  return cleaned.append(text);
}

}  // namespace classload::vm
