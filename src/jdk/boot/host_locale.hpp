#pragma once

#include <string>

// The locale that the environment names, read without changing the process's own. Both calls may block.
namespace classload::vm {

/// The parts of a java.util.Locale. Those that it lacks are empty.
struct LocaleParts {
  std::string language;
  std::string script{};
  std::string country{};
  std::string variant{};
};

struct HostLocale {
  /// From LC_MESSAGES.
  LocaleParts display;
  /// From LC_CTYPE, which is what `java` goes by, and not LC_NUMERIC or LC_TIME.
  LocaleParts format;
  /// The character set of LC_CTYPE. It is UTF-8 in the C locale too, where ASCII would lose text.
  std::string encoding;
};

/// If the system lacks a locale that the environment names, all categories are those of the C locale.
HostLocale hostLocale();
/// Its encoding alone, which is quicker to find.
std::string hostEncoding();

}  // namespace classload::vm
