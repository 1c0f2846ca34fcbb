#pragma once

#include <map>
#include <string>
#include <string_view>

namespace classload::vm {

/// Reads the format of java.util.Properties from ISO-8859-1 into UTF-8.
/// Throws Error for a malformed escape.
std::map<std::string, std::string> parseCatalinaProperties(std::string_view text);

}  // namespace classload::vm
