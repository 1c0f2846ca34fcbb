#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace classload::vm {

/// "file" for "file:/a"; empty if `text` does not start as a URL does.
std::string_view schemeOf(std::string_view text);

/// `text` without the "user:password@" of a URL, so that messages do not give it away.
inline std::string withoutPassword(std::string_view text) {
  const std::size_t slashes = text.find("://");
  if (slashes == std::string_view::npos) return std::string(text);
  const std::size_t host = slashes + 3;
  const std::size_t at = text.substr(0, text.find('/', host)).rfind('@');
  if (at == std::string_view::npos || at < host) return std::string(text);
  return std::string(text).erase(host, at + 1 - host);
}

inline std::string_view withoutFragment(std::string_view url) { return url.substr(0, url.find('#')); }

/// Escapes a path for a URL, with the very escapes that the JDK's loaders use.
std::string encodeUrlPath(std::string_view path);
/// Undoes %xx. A '%' that starts no escape stays, and so does '+'.
std::string decodeUrlPath(std::string_view text);

/// The path that a `file:` URL names; nullopt if it is on another machine.
std::optional<std::string> pathOfFileUrl(std::string_view url);

/// The URL that a manifest's Class-Path means by `reference` in the jar at `jarUrl`, or nullopt if the JDK ignores it:
/// a local jar may name only local files, and a remote one only what lies in or below its own folder.
std::optional<std::string> resolveClassPathUrl(std::string_view jarUrl, std::string_view reference);

/// RFC 3986, 5.2.4, for a path that starts with '/'.
std::string withoutDotSegments(std::string_view path);

}  // namespace classload::vm
