#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace classload::vm {

/// Stands between an archive and an entry of it: "a.war!/WEB-INF/lib/b.jar".
inline constexpr std::string_view kWithin = "!/";

/// "file" for "file:/a"; empty if `text` does not start as a URL does.
std::string_view schemeOf(std::string_view text);

/// Whether `text` starts with "http://" or "https://", in any letter case.
bool isWebUrl(std::string_view text);

inline std::string_view withoutFragment(std::string_view url) { return url.substr(0, url.find('#')); }
/// `url` up to its query or its fragment.
inline std::string_view withoutQuery(std::string_view url) { return url.substr(0, url.find_first_of("?#")); }

/// Escapes a path for a URL, with the very escapes that the JDK's loaders use.
std::string encodeUrlPath(std::string_view path);
/// Undoes %xx. A '%' that starts no escape stays, and so does '+'.
std::string decodeUrlPath(std::string_view text);

/// The path that a `file:` URL names; nullopt if it is on another machine.
std::optional<std::string> pathOfFileUrl(std::string_view url);

/// The URL that a manifest's Class-Path means by `reference` in the jar at `jarUrl`, or nullopt if the JDK ignores it:
/// a local jar may name only local files, and a remote one only what lies in or below its own folder.
/// `mayBeAnyUrl` lifts both rules.
std::optional<std::string> resolveClassPathUrl(std::string_view jarUrl, std::string_view reference,
                                               bool mayBeAnyUrl = false);

/// RFC 3986, 5.2.4, for a path that starts with '/'.
std::string withoutDotSegments(std::string_view path);

}  // namespace classload::vm
