#include "jdk/boot/host_locale.hpp"

#include <cstdlib>
#include <span>
#include <string_view>
#include <utility>

#include "os/locale.hpp"

namespace classload::vm {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

// What may follow the @ in a locale's name, and how Java spells it.
constexpr Spelling kScripts[] = {
    {"arabic", "Arab"}, {"cyrillic", "Cyrl"}, {"devanagari", "Deva"}, {"iqtelif", "Latn"}, {"latin", "Latn"}};
constexpr Spelling kVariants[] = {{"nynorsk", "NY"}};

std::string javaSpelling(std::span<const Spelling> spellings, std::string_view modifier) {
  for (const auto& [inSystem, inJava] : spellings) {
    if (inSystem == modifier) return std::string(inJava);
  }
  return {};
}

std::string_view localeNameFor(const char* category) {
  for (const char* variable : {"LC_ALL", category, "LANG"}) {
    const char* name = std::getenv(variable);
    if (name != nullptr && *name != '\0') return name;
  }
  return "C";
}

/// `name` has the form language_COUNTRY.encoding@modifier, where all but the language may be missing.
LocaleParts parseLocaleName(std::string_view name) {
  if (name == "C" || name == "POSIX") name = "en_US";
  const std::size_t at = name.find('@');
  const std::string_view modifier = at == std::string_view::npos ? "" : name.substr(at + 1);
  name = name.substr(0, name.find_first_of(".@"));
  const std::size_t underscore = name.find('_');
  return {.language = std::string(name == "C" ? "en" : name.substr(0, underscore)),
          .script = javaSpelling(kScripts, modifier),
          .country = std::string(underscore == std::string_view::npos ? "" : name.substr(underscore + 1)),
          .variant = javaSpelling(kVariants, modifier)};
}

std::string javaEncoding(std::string_view codeset) {
  if (codeset == "ANSI_X3.4-1968") return "UTF-8";
  return std::string(codeset == "EUC-JP" ? "EUC-JP-LINUX" : codeset);
}

}  // namespace

HostLocale hostLocale() {
  const std::optional<std::string> characterSet = os::localeCharacterSet();
  if (!characterSet) return {parseLocaleName("C"), parseLocaleName("C"), "UTF-8"};
  return {parseLocaleName(localeNameFor("LC_MESSAGES")), parseLocaleName(localeNameFor("LC_CTYPE")),
          javaEncoding(*characterSet)};
}

std::string hostEncoding() {
  // Opening a locale takes a dozen files, which the usual names make needless.
  const std::string_view name = localeNameFor("LC_CTYPE");
  return name == "C" || name.ends_with(".UTF-8") || name.ends_with(".utf8") ? "UTF-8" : hostLocale().encoding;
}

}  // namespace classload::vm
