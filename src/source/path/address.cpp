#include "source/path/address.hpp"

#include "base/ascii.hpp"
#include "base/url.hpp"
#include "source/file.hpp"

namespace classload::vm {

Address::Address(const Location& location, LocationRules textRules) : rules(textRules) {
  const std::string& text = location.textWithCredentials();
  const bool isFileName = rules == LocationRules::MainJar;
  const bool mayBeUrl = !isFileName && rules != LocationRules::Java && !schemeOf(text).empty();
  const bool mayNest = !isFileName && rules != LocationRules::Manifest && text.find(kWithin) != std::string::npos;
  // A file's name may look like a URL, or hold "!/". Such a file wins.
  if ((!mayBeUrl && !mayNest) || (rules != LocationRules::Manifest && pathExists(text))) {
    path = text.empty() ? "." : text;
    return;
  }

  std::string_view rest = text;
  while (mayBeUrl && startsIgnoringCase(rest, "jar:")) rest.remove_prefix(std::string_view("jar:").size());
  const bool isUrl = mayBeUrl && !schemeOf(rest).empty();
  const bool nests = mayNest && (!isUrl || rest.size() != text.size());
  std::string outermost(rest.substr(0, nests ? rest.find(kWithin) : rest.size()));
  const bool isFileUrl = isUrl && equalsIgnoringCase(schemeOf(outermost), "file");
  rest.remove_prefix(outermost.size());
  if (const std::size_t query = rest.find('?'); isUrl && !isFileUrl && query != std::string_view::npos) {
    outermost += rest.substr(query);
    rest = rest.substr(0, query);
  }
  while (rest.size() > kWithin.size()) {
    rest.remove_prefix(kWithin.size());
    const std::string_view entry = rest.substr(0, rest.find(kWithin));
    if (!entry.empty()) entries.push_back(isUrl ? decodeUrlPath(entry) : std::string(entry));
    rest.remove_prefix(entry.size());
  }

  if (std::optional<std::string> local = isFileUrl ? pathOfFileUrl(outermost) : std::nullopt) {
    path = std::move(*local);
  } else if (isUrl) {
    url.emplace(std::move(outermost));
  } else {
    path = std::move(outermost);
  }
}

std::string Address::identity() const {
  std::string identity = url ? url->withCredentials() : canonicalPath(path).value_or(path);
  for (const std::string& entry : entries) identity.append(kWithin).append(entry);
  return identity;
}

}  // namespace classload::vm
