#include "source/jar/jar_settings.hpp"

#include <classload/errors.hpp>

#include <charconv>
#include <optional>

#include "base/text.hpp"

namespace classload::vm {
namespace {

std::optional<int> parseJavaInt(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

JarSettings JarSettings::from(const std::map<std::string, std::string>& properties) {
  const auto property = [&](const char* name) -> std::optional<std::string_view> {
    const auto found = properties.find(name);
    if (found == properties.end()) return std::nullopt;
    return found->second;
  };
  JarSettings settings;
  settings.multiRelease = property("jdk.util.jar.enableMultiRelease") != "false";
  if (const std::optional<std::string_view> text = property("jdk.util.jar.version")) {
    const std::optional<int> version = parseJavaInt(*text);
    if (!version) throw Error(concat("jdk.util.jar.version must be a number such as 11, but is \"", *text, '"'));
    settings.highestVersion = *version;
  }
  // The JDK keeps its default in place of a value that is negative or no number.
  const int limit = parseJavaInt(property("jdk.jar.maxSignatureFileSize").value_or("")).value_or(-1);
  if (limit >= 0) settings.metadataLimit = static_cast<std::uint64_t>(limit);
  const std::optional<std::string_view> unchecked = property("jdk.net.URLClassPath.disableClassPathURLCheck");
  settings.anyClassPathUrl = unchecked && (unchecked->empty() || *unchecked == "true");
  return settings;
}

}  // namespace classload::vm
