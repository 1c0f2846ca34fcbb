#pragma once

#include <curl/curl.h>

#include <classload/errors.hpp>

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "source/credentials.hpp"

namespace classload::http {

/// What came of one request.
struct Answer {
  std::string failure;  ///< why there is no whole answer, such as a broken connection; empty if there is one
  long status = 0;
  std::vector<std::uint8_t> body;   ///< decoded; only that of a 200 is kept
  std::uint64_t excessiveSize = 0;  ///< if the body is over the limit, how large it is at least
  std::string contentType;
  bool hasLength = false;              ///< whether the server said how long the body is
  std::string redirect;                ///< the absolute URL of its Location; empty if there is none
  std::chrono::seconds retryAfter{0};  ///< zero if the server did not say
};

/// Sends one GET through `handle`, with the options that it has, and follows no redirect.
Answer exchange(CURL* handle, const vm::RemoteUrl& url, std::size_t maxBytes);

template <class Value>
void setOption(CURL* handle, CURLoption option, Value value) {
  const CURLcode result = curl_easy_setopt(handle, option, value);
  if (result != CURLE_OK) throw SourceError(std::string("libcurl refuses an option: ") + curl_easy_strerror(result));
}

}  // namespace classload::http
