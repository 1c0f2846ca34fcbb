#include "os/locale.hpp"

#include <langinfo.h>

#include <clocale>
#include <ctime>
#include <memory>

namespace classload::os {

std::optional<std::string> localeCharacterSet() {
  const auto release = [](locale_t locale) { ::freelocale(locale); };
  const std::unique_ptr<std::remove_pointer_t<locale_t>, decltype(release)> installed(
      ::newlocale(LC_ALL_MASK, "", nullptr), release);
  if (!installed) return std::nullopt;
  return ::nl_langinfo_l(CODESET, installed.get());
}

std::chrono::seconds localTimeOffset() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  return std::chrono::seconds(::localtime_r(&now, &local) == nullptr ? 0 : local.tm_gmtoff);
}

}  // namespace classload::os
