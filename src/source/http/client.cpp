#include "source/http/client.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

#include "base/input_limits.hpp"
#include "source/ascii.hpp"
#include "source/file.hpp"
#include "source/url.hpp"

namespace classload::http {
namespace {

using Clock = std::chrono::steady_clock;

constexpr long kOk = 200;
constexpr long kNotFound = 404;

[[noreturn]] void fail(const std::string& url, const std::string& reason) {
  throw SourceError("cannot fetch " + vm::withoutPassword(url) + ": " + reason);
}

template <class Value>
void set(CURL* handle, CURLoption option, Value value) {
  const CURLcode result = curl_easy_setopt(handle, option, value);
  if (result != CURLE_OK) throw SourceError(std::string("libcurl refuses an option: ") + curl_easy_strerror(result));
}

/// Scheme, host and port, as libcurl will understand them; empty for a malformed URL.
std::string originOf(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), &curl_url_cleanup);
  if (!parsed || curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return {};
  std::string origin;
  for (const CURLUPart part : {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT}) {
    char* text = nullptr;
    if (curl_url_get(parsed.get(), part, &text, CURLU_DEFAULT_PORT) != CURLUE_OK) return {};
    const std::unique_ptr<char, decltype(&curl_free)> owned(text, &curl_free);
    origin.append(text).append(" ");
  }
  return origin;
}

/// One request and its answer.
class Exchange {
 public:
  Exchange(CURL* handle, std::size_t maxBytes) : handle_(handle), maxBytes_(maxBytes) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() { curl_easy_setopt(handle_, CURLOPT_ERRORBUFFER, nullptr); }

  /// Gives the status. Errors name `wanted`, the URL before any redirect.
  long perform(const std::string& url, const std::string& wanted) {
    set(handle_, CURLOPT_URL, url.c_str());
    set(handle_, CURLOPT_ERRORBUFFER, error_.data());
    set(handle_, CURLOPT_WRITEFUNCTION, &Exchange::receive);
    set(handle_, CURLOPT_WRITEDATA, this);
    const CURLcode result = curl_easy_perform(handle_);
    if (excessiveSize_ != 0) {
      const std::string_view path = withoutQuery(wanted);
      vm::checkFileSize(vm::withoutPassword(wanted), path.substr(path.rfind('/') + 1), excessiveSize_);
      fail(wanted, "it is over the limit of " + std::to_string(maxBytes_) + " bytes");
    }
    if (result != CURLE_OK) fail(wanted, error_.front() != '\0' ? error_.data() : curl_easy_strerror(result));
    return status();
  }

  Bytes takeBody() { return std::move(body_); }

  /// Empty if the answer is no redirect.
  std::string redirect() const {
    const char* target = nullptr;
    curl_easy_getinfo(handle_, CURLINFO_REDIRECT_URL, &target);
    return target == nullptr ? "" : target;
  }

 private:
  long status() const {
    long code = 0;
    curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  /// A short count makes libcurl stop.
  static std::size_t receive(char* data, std::size_t /*one*/, std::size_t count, void* exchange) noexcept {
    auto& self = *static_cast<Exchange*>(exchange);
    if (self.status() != kOk) return count;
    curl_off_t announced = 0;
    curl_easy_getinfo(self.handle_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
    const std::uint64_t size = std::max<std::uint64_t>(std::max<curl_off_t>(announced, 0), self.body_.size() + count);
    if (size > self.maxBytes_) {
      self.excessiveSize_ = size;
      return 0;
    }
    try {
      self.body_.insert(self.body_.end(), data, data + count);
      return count;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }

  CURL* handle_;
  std::size_t maxBytes_;
  std::uint64_t excessiveSize_ = 0;
  std::vector<std::uint8_t> body_;
  std::array<char, CURL_ERROR_SIZE> error_{};
};

}  // namespace

Client::Client(Options options) : options_(std::move(options)) {
  // Left to the first handle, this would not be safe for two threads in older versions of libcurl.
  static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (kStarted != CURLE_OK) throw SourceError(std::string("libcurl will not start: ") + curl_easy_strerror(kStarted));

  // libcurl reads the proxy variables itself, but leaves this one to its callers.
  const char* caFile = std::getenv("SSL_CERT_FILE");
  if (options_.caFile.empty() && caFile != nullptr) options_.caFile = caFile;

  for (const std::string& header : options_.headers) {
    if (header.find_first_of("\r\n") != std::string::npos || header.find(':') == std::string::npos) {
      throw Error("an HTTP header must be one line of the form \"Name: value\"");
    }
    curl_slist* list = curl_slist_append(headers_.get(), header.c_str());
    if (list == nullptr) throw std::bad_alloc();
    if (!headers_) headers_.reset(list);
  }
}

std::optional<Bytes> Client::get(const std::string& url) const {
  Handle handle = takeHandle();
  std::optional<Bytes> content = follow(handle.get(), url);
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(handle));
  return content;
}

Client::Handle Client::takeHandle() const {
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }
  Handle handle(curl_easy_init());
  if (!handle) throw std::bad_alloc();
  set(handle.get(), CURLOPT_NOSIGNAL, 1L);
  set(handle.get(), CURLOPT_USERAGENT, "classload");
  if (options_.proxy) set(handle.get(), CURLOPT_PROXY, options_.proxy->c_str());
  if (!options_.caFile.empty()) {
    set(handle.get(), CURLOPT_CAINFO, options_.caFile.c_str());
    curl_easy_setopt(handle.get(), CURLOPT_CAPATH, nullptr);  // not every TLS library has such a folder
  }
  return handle;
}

// libcurl could follow redirects itself, but would hand most of the host's headers to any server.
std::optional<Bytes> Client::follow(CURL* handle, const std::string& url) const {
  const Clock::time_point start = Clock::now();
  const std::size_t limit = withoutQuery(url).ends_with(".class") ? vm::kMaxClassFileBytes : vm::kMaxEntryBytes;
  const std::string origin = originOf(url);
  bool secure = false;
  std::string target = url;
  for (int redirects = 0; redirects <= options_.maxRedirects; ++redirects) {
    secure = secure || vm::startsIgnoringCase(target, "https://");
    if (!vm::startsIgnoringCase(target, secure ? "https://" : "http://")) {
      fail(url, redirects == 0 ? "not an http or https URL" : "refusing a redirect to " + vm::withoutPassword(target));
    }
    const auto left = options_.timeout - std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
    set(handle, CURLOPT_TIMEOUT_MS, std::max<long>(left.count(), 1));
    set(handle, CURLOPT_HTTPHEADER, originOf(target) == origin ? headers_.get() : nullptr);

    Exchange exchange(handle, std::min(options_.maxBytes, limit));
    const long status = exchange.perform(target, url);
    if (status == kOk) return exchange.takeBody();
    if (status == kNotFound) return std::nullopt;
    target = exchange.redirect();
    if (target.empty()) fail(url, "the server answered " + std::to_string(status));
  }
  fail(url, "more than " + std::to_string(options_.maxRedirects) + " redirects");
}

}  // namespace classload::http
