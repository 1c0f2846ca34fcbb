#include "source/http/client.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <new>
#include <thread>

#include "base/ascii.hpp"
#include "base/input_limits.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "os/descriptor.hpp"
#include "source/file.hpp"

namespace classload::http {
namespace {

using std::chrono::milliseconds;

constexpr int kMostRetries = 2;
/// A search for a class waits with us, so a server that wants a longer pause gets an error.
constexpr std::chrono::seconds kLongestPause{5};

/// RFC 9110, 15.4. A 300 or a 304 may have a Location too, but it does not say where the file is.
bool isRedirect(const Answer& answer) {
  const long status = answer.status;
  return !answer.redirect.empty() &&
         (status == 301 || status == 302 || status == 303 || status == 307 || status == 308);
}

/// RFC 9110, 10.2.3, and RFC 6585, 4.
bool asksForRetry(const Answer& answer) {
  return (answer.status == 429 || answer.status == 503) && answer.retryAfter.count() > 0;
}

/// What is left of Options::timeout for one file.
class TimeLeft {
 public:
  explicit TimeLeft(milliseconds timeout) : timeout_(timeout) {}

  bool allows(milliseconds pause) const { return timeout_.count() == 0 || pause < left(); }
  /// For libcurl, to which zero is no limit as well.
  long asCurlTimeout() const { return timeout_.count() == 0 ? 0 : std::clamp<long>(left().count(), 1, INT_MAX); }

 private:
  milliseconds left() const {
    return timeout_ - std::chrono::duration_cast<milliseconds>(std::chrono::steady_clock::now() - start_);
  }

  milliseconds timeout_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Where `redirect`, the answer for `asked`, leads. `wanted` is the URL before any redirect.
vm::RemoteUrl targetOf(const Answer& redirect, const vm::RemoteUrl& asked, const vm::RemoteUrl& wanted) {
  const vm::RemoteUrl target(redirect.redirect);
  const auto isSecure = [](const vm::RemoteUrl& url) {
    return vm::startsIgnoringCase(url.withCredentials(), "https://");
  };
  if (!vm::isWebUrl(redirect.redirect) || (isSecure(asked) && !isSecure(target))) {
    failToFetch(wanted, "refusing a redirect to " + target.shown());
  }
  return target.withUserOf(wanted);
}

void requireWhole(const Answer& answer, const vm::RemoteUrl& url, std::size_t maxBytes) {
  if (answer.excessiveSize != 0) {
    const std::string location = url.shown();
    vm::checkFileSize(location, location.substr(location.rfind('/') + 1), answer.excessiveSize);
    failToFetch(url, vm::concat("it is over the limit of ", maxBytes, " bytes"));
  }
  if (!answer.failure.empty()) failToFetch(url, answer.failure);
}

/// libcurl's own sockets would stay open across an exec.
curl_socket_t openPrivateSocket(void* /*data*/, curlsocktype /*purpose*/, curl_sockaddr* address) {
  return os::openSocket(address->family, address->socktype, address->protocol);
}

void checkOptions(const Options& options) {
  if (options.timeout.count() < 0) throw Error("http::Options::timeout is negative");
  if (options.maxRedirects < 0) throw Error("http::Options::maxRedirects is negative");
  for (const int status : options.notFoundStatuses) {
    if (status <= 200 || status > 599) throw Error(vm::concat("the status ", status, " cannot mean \"not found\""));
  }
  for (const std::string& header : options.headers) {
    if (header.find_first_of("\r\n") != std::string::npos || header.find(':') == std::string::npos) {
      throw Error("an HTTP header must be one line of the form \"Name: value\"");
    }
  }
}

}  // namespace

void failToFetch(const vm::RemoteUrl& url, std::string_view reason) {
  throw SourceError(vm::concat("cannot fetch ", url.shown(), ": ", reason));
}

Client::Client(Options options) : options_(std::move(options)) {
  checkOptions(options_);
  // Left to the first handle, this would not be safe for two threads in older versions of libcurl.
  static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (kStarted != CURLE_OK) throw SourceError(std::string("libcurl will not start: ") + curl_easy_strerror(kStarted));

  // libcurl reads the proxy variables itself, but leaves this one to its callers.
  const char* caFile = std::getenv("SSL_CERT_FILE");
  if (options_.caFile.empty() && caFile != nullptr) options_.caFile = caFile;

  for (const std::string& header : options_.headers) {
    curl_slist* list = curl_slist_append(headers_.get(), header.c_str());
    if (list == nullptr) throw std::bad_alloc();
    if (!headers_) headers_.reset(list);
  }
}

Answer Client::get(const vm::RemoteUrl& url) const {
  if (!vm::isWebUrl(url.withCredentials())) failToFetch(url, "not an http or https URL");
  if (madeIn_.isInherited()) failToFetch(url, "the source was made before fork(), by the parent process");
  Handle handle = takeHandle();
  Answer answer = follow(handle.get(), url);
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(handle));
  return answer;
}

Client::Handle Client::takeHandle() const {
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }
  Handle handle(curl_easy_init());
  if (!handle) throw std::bad_alloc();
  setOption(handle.get(), CURLOPT_NOSIGNAL, 1L);
  setOption(handle.get(), CURLOPT_OPENSOCKETFUNCTION, &openPrivateSocket);
  setOption(handle.get(), CURLOPT_USERAGENT, "classload");
  // A jar gains nothing from an encoding. One that the server applies regardless is undone in content_coding.cpp.
  setOption(handle.get(), CURLOPT_ACCEPT_ENCODING, "identity");
  setOption(handle.get(), CURLOPT_HTTP_CONTENT_DECODING, 0L);
  if (options_.proxy) {
    setOption(handle.get(), CURLOPT_PROXY, options_.proxy->c_str());
    setOption(handle.get(), CURLOPT_NOPROXY, "");  // or the variable no_proxy would overrule the host
  }
  if (!options_.caFile.empty()) {
    setOption(handle.get(), CURLOPT_CAINFO, options_.caFile.c_str());
    // Not every TLS library has these.
    curl_easy_setopt(handle.get(), CURLOPT_CAPATH, nullptr);
    curl_easy_setopt(handle.get(), CURLOPT_PROXY_CAINFO, options_.caFile.c_str());
  }
  return handle;
}

// libcurl could follow redirects itself, but would hand most of the host's headers to any server.
Answer Client::follow(CURL* handle, const vm::RemoteUrl& url) const {
  const TimeLeft time(options_.timeout);
  const std::size_t limit = url.shown().ends_with(".class") ? vm::kMaxClassFileBytes : vm::kMaxEntryBytes;
  const std::size_t maxBytes = std::min(options_.maxBytes, limit);
  vm::RemoteUrl target = url;
  for (int redirects = 0, retries = 0;;) {
    setOption(handle, CURLOPT_TIMEOUT_MS, time.asCurlTimeout());
    setOption(handle, CURLOPT_HTTPHEADER, target.hasOriginOf(url) ? headers_.get() : nullptr);
    Answer answer = exchange(handle, target, maxBytes);
    requireWhole(answer, url, maxBytes);
    const std::vector<int>& notFound = options_.notFoundStatuses;
    if (answer.status == 200 || std::count(notFound.begin(), notFound.end(), answer.status) != 0) return answer;

    const std::string answered = vm::concat("the server answered ", answer.status);
    if (isRedirect(answer)) {
      if (redirects++ == options_.maxRedirects) {
        failToFetch(url, vm::concat("more than ", options_.maxRedirects, " redirects"));
      }
      target = targetOf(answer, target, url);
    } else if (!asksForRetry(answer)) {
      failToFetch(url, answered);
    } else if (retries++ < kMostRetries && answer.retryAfter <= kLongestPause && time.allows(answer.retryAfter)) {
      std::this_thread::sleep_for(answer.retryAfter);
    } else {
      failToFetch(url, vm::concat(answered, ", and asks to try again in ", answer.retryAfter.count(), " s"));
    }
  }
}

}  // namespace classload::http
