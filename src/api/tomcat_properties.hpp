#pragma once

#include <map>
#include <string>
#include <string_view>

namespace classload::vm {

/// Reads the format of java.util.Properties into UTF-8. Bytes beyond ASCII stay as they are, as in a file's name.
/// Throws Error for a malformed escape.
std::map<std::string, std::string> parseCatalinaProperties(std::string_view text);

}  // namespace classload::vm
