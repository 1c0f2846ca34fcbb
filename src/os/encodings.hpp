#pragma once

#include <string>

namespace classload::os {

/// Converts `text` from any encoding that the system knows, such as "windows-1252". Throws std::system_error: its code
/// is invalid_argument for an unknown encoding, and illegal_byte_sequence for text that is not in that encoding.
std::string toUtf8(std::string text, const std::string& encoding);

}  // namespace classload::os
