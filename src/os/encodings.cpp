#include "os/encodings.hpp"

#include <iconv.h>

#include <cstdint>
#include <system_error>

namespace classload::os {

std::string toUtf8(std::string text, const std::string& encoding) {
  constexpr std::size_t kLongestCharacter = 4;
  std::string converted(kLongestCharacter * text.size(), '\0');
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(make_error_code(std::errc::invalid_argument));
  char* from = text.data();
  char* to = converted.data();
  std::size_t unread = text.size();
  std::size_t room = converted.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) throw std::system_error(make_error_code(std::errc::illegal_byte_sequence));
  converted.resize(converted.size() - room);
  return converted;
}

}  // namespace classload::os
