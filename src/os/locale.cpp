#include "os/locale.hpp"

#include <langinfo.h>
#include <unistd.h>

#include <clocale>
#include <ctime>
#include <memory>
#include <string_view>

namespace classload::os {
namespace {

/// Whether the environment gives every category the same locale. Then one file tells as much as all twelve.
bool hasOneLocale() {
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (variable.starts_with("LC_") && !variable.starts_with("LC_ALL=")) return false;
  }
  return true;
}

}  // namespace

std::optional<std::string> localeCharacterSet() {
  const auto release = [](locale_t locale) { ::freelocale(locale); };
  const std::unique_ptr<std::remove_pointer_t<locale_t>, decltype(release)> installed(
      ::newlocale(hasOneLocale() ? LC_CTYPE_MASK : LC_ALL_MASK, "", nullptr), release);
  if (!installed) return std::nullopt;
  return ::nl_langinfo_l(CODESET, installed.get());
}

std::chrono::seconds localTimeOffset() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  return std::chrono::seconds(::localtime_r(&now, &local) == nullptr ? 0 : local.tm_gmtoff);
}

}  // namespace classload::os
