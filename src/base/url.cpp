#include "base/url.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr int kHex = 16;

}  // namespace

std::string withoutDotSegments(std::string_view path) {
  std::vector<std::string_view> kept;
  const std::vector<std::string_view> segments = splitAtAny(path.substr(1), "/");
  for (const std::string_view segment : segments) {
    if (segment == ".." && !kept.empty()) kept.pop_back();
    if (segment != "." && segment != "..") kept.push_back(segment);
  }
  if (segments.back() == "." || segments.back() == "..") kept.emplace_back();
  std::string normal;
  for (const std::string_view segment : kept) normal.append("/").append(segment);
  return normal;
}

std::string_view schemeOf(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || !isAsciiLetter(text.front())) return {};
  const std::string_view scheme = text.substr(0, colon);
  const bool valid = std::all_of(scheme.begin(), scheme.end(), [](char letter) {
    return isAsciiLetter(letter) || isAsciiDigit(letter) || letter == '+' || letter == '-' || letter == '.';
  });
  return valid ? scheme : std::string_view{};
}

bool isWebUrl(std::string_view text) {
  return startsIgnoringCase(text, "http://") || startsIgnoringCase(text, "https://");
}

std::string encodeUrlPath(std::string_view path) {
  constexpr std::string_view kKept = "!$&'()*+,-./:@_~";
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string encoded;
  encoded.reserve(path.size());
  for (const char letter : path) {
    if (isAsciiLetter(letter) || isAsciiDigit(letter) || kKept.find(letter) != std::string_view::npos) {
      encoded += letter;
    } else {
      const auto byte = static_cast<unsigned char>(letter);
      encoded += {'%', kDigits[byte / kHex], kDigits[byte % kHex]};
    }
  }
  return encoded;
}

std::string decodeUrlPath(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool escape = text.front() == '%' && text.size() > 2 &&
                        std::from_chars(text.data() + 1, text.data() + 3, byte, kHex).ptr == text.data() + 3;
    decoded += escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(escape ? 3 : 1);
  }
  return decoded;
}

std::optional<std::string> pathOfFileUrl(std::string_view url) {
  std::string_view path = withoutFragment(url.substr(url.find(':') + 1));
  if (path.starts_with("//")) {
    const std::string_view host = path.substr(2, path.find('/', 2) - 2);
    if (!host.empty() && !equalsIgnoringCase(host, "localhost")) return std::nullopt;
    path.remove_prefix(2 + host.size());
  }
  return decodeUrlPath(path);
}

std::optional<std::string> resolveClassPathUrl(std::string_view jarUrl, std::string_view reference, bool mayBeAnyUrl) {
  const bool local = equalsIgnoringCase(schemeOf(jarUrl), "file");
  if (const std::string_view scheme = schemeOf(reference); !scheme.empty()) {
    if (!local || !equalsIgnoringCase(scheme, "file")) {
      return mayBeAnyUrl ? std::optional<std::string>(reference) : std::nullopt;
    }
    reference.remove_prefix(scheme.size() + 1);
  }
  if (local && reference.starts_with('/')) return concat("file:", reference);

  jarUrl = withoutQuery(jarUrl);
  const std::size_t afterScheme = jarUrl.find(':') + 1;
  const std::size_t pathStart =
      jarUrl.substr(afterScheme).starts_with("//") ? jarUrl.find('/', afterScheme + 2) : afterScheme;
  if (pathStart >= jarUrl.size() || jarUrl[pathStart] != '/') return std::nullopt;
  if (reference.starts_with("//")) {
    if (mayBeAnyUrl) return concat(jarUrl.substr(0, afterScheme), reference);
    const std::string_view server = jarUrl.substr(afterScheme, pathStart + 1 - afterScheme);
    if (!startsIgnoringCase(reference, server)) return std::nullopt;
    reference.remove_prefix(server.size() - 1);
  }
  const std::string folder = withoutDotSegments(jarUrl.substr(pathStart, jarUrl.rfind('/') + 1 - pathStart));
  const std::string path =
      withoutDotSegments(concat(reference.starts_with('/') ? "" : folder, withoutFragment(reference)));
  if (!local && !mayBeAnyUrl && !path.starts_with(folder)) return std::nullopt;
  return concat(jarUrl.substr(0, pathStart), path);
}

}  // namespace classload::vm
