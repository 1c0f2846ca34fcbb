#pragma once

#include <classload/http.hpp>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "os/fork.hpp"
#include "source/http/exchange.hpp"

namespace classload::http {

/// Fetches files, and keeps its connections for the next ones. Any thread may call it.
class Client {
 public:
  /// Throws Error for options that make no sense, such as a header of two lines.
  explicit Client(Options options);

  /// The last answer, after redirects and retries: a whole 200, or one of Options::notFoundStatuses.
  /// Throws SourceError for any other, or ClassFormatError for a class file over the limit.
  Answer get(const vm::RemoteUrl& url) const;

 private:
  struct Release {
    /// In a forked child, the clean-up would end the parent's TLS sessions.
    void operator()(CURL* handle) const {
      if (!madeIn.isInherited()) curl_easy_cleanup(handle);
    }
    void operator()(curl_slist* list) const { curl_slist_free_all(list); }

    os::ProcessStamp madeIn;
  };
  using Handle = std::unique_ptr<CURL, Release>;

  Handle takeHandle() const;
  Answer follow(CURL* handle, const vm::RemoteUrl& url) const;

  Options options_;
  os::ProcessStamp madeIn_;
  std::unique_ptr<curl_slist, Release> headers_;
  mutable std::mutex mutex_;
  mutable std::vector<Handle> idle_;
};

/// Throws the SourceError "cannot fetch `url`: `reason`".
[[noreturn]] void failToFetch(const vm::RemoteUrl& url, std::string_view reason);

}  // namespace classload::http
