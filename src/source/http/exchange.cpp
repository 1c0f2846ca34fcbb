#include "source/http/exchange.hpp"

#include <algorithm>
#include <array>
#include <new>

#include "base/ascii.hpp"
#include "base/scope_exit.hpp"
#include "source/http/content_coding.hpp"

namespace classload::http {
namespace {

/// An error page is read to its end, so that the connection serves again, but only if it is short.
constexpr std::size_t kLongestErrorPage = 64 << 10;

template <class Value>
Value infoOf(CURL* handle, CURLINFO info) {
  Value value{};
  curl_easy_getinfo(handle, info, &value);
  return value;
}

std::string textInfoOf(CURL* handle, CURLINFO info) {
  const char* text = infoOf<const char*>(handle, info);
  return text != nullptr ? text : "";
}

/// Collects a body as libcurl hands it over.
struct Receiver {
  CURL* handle;
  std::size_t maxBytes;
  Answer& answer;
  std::size_t discarded = 0;
  std::string codings{};  ///< all values of Content-Encoding, between commas

  static std::size_t receiveHeader(char* data, std::size_t /*one*/, std::size_t count, void* receiver) noexcept {
    constexpr std::string_view kName = "Content-Encoding:";
    auto& self = *static_cast<Receiver*>(receiver);
    const std::string_view line(data, count);
    try {
      if (line.starts_with("HTTP/")) self.codings.clear();  // a proxy's answer, or a 1xx, came first
      if (vm::startsIgnoringCase(line, kName)) self.codings.append(line.substr(kName.size())).append(",");
      return count;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }

  /// A short count makes libcurl stop.
  static std::size_t receive(char* data, std::size_t /*one*/, std::size_t count, void* receiver) noexcept {
    auto& self = *static_cast<Receiver*>(receiver);
    if (infoOf<long>(self.handle, CURLINFO_RESPONSE_CODE) != 200) {
      self.discarded += count;
      return self.discarded <= kLongestErrorPage ? count : 0;
    }
    std::vector<std::uint8_t>& body = self.answer.body;
    const auto announced = infoOf<curl_off_t>(self.handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    const std::uint64_t size = std::max<std::uint64_t>(std::max<curl_off_t>(announced, 0), body.size() + count);
    if (size > self.maxBytes) {
      self.answer.excessiveSize = size;
      return 0;
    }
    try {
      body.insert(body.end(), data, data + count);
      return count;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }
};

}  // namespace

Answer exchange(CURL* handle, const vm::RemoteUrl& url, std::size_t maxBytes) {
  Answer answer;
  Receiver receiver{handle, maxBytes, answer};
  std::array<char, CURL_ERROR_SIZE> error{};
  const vm::ScopeExit forgetBuffer([&] { curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, nullptr); });
  setOption(handle, CURLOPT_URL, url.withCredentials().c_str());
  setOption(handle, CURLOPT_ERRORBUFFER, error.data());
  setOption(handle, CURLOPT_WRITEFUNCTION, &Receiver::receive);
  setOption(handle, CURLOPT_WRITEDATA, &receiver);
  setOption(handle, CURLOPT_HEADERFUNCTION, &Receiver::receiveHeader);
  setOption(handle, CURLOPT_HEADERDATA, &receiver);

  const CURLcode result = curl_easy_perform(handle);
  if (result != CURLE_OK && receiver.discarded <= kLongestErrorPage) {
    // libcurl quotes a proxy's URL that it cannot parse, password and all.
    const std::string_view detail = error.data();
    const bool isFitToShow = !detail.empty() && detail.find('@') == std::string_view::npos;
    answer.failure = isFitToShow ? detail : curl_easy_strerror(result);
  }
  answer.status = infoOf<long>(handle, CURLINFO_RESPONSE_CODE);
  answer.contentType = textInfoOf(handle, CURLINFO_CONTENT_TYPE);
  answer.hasLength = infoOf<curl_off_t>(handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T) >= 0;
  answer.redirect = textInfoOf(handle, CURLINFO_REDIRECT_URL);
  answer.retryAfter = std::chrono::seconds(infoOf<curl_off_t>(handle, CURLINFO_RETRY_AFTER));
  if (result == CURLE_OK && answer.status == 200) undoContentCodings(receiver.codings, maxBytes, answer);
  return answer;
}

}  // namespace classload::http
