#pragma once

#include <curl/curl.h>

#include <classload/http.hpp>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace classload::http {

/// Fetches files, and keeps its connections for the next ones. Any thread may call it.
class Client {
 public:
  /// Throws Error for a header that is not one line.
  explicit Client(Options options);

  /// Nullopt for a 404. Throws SourceError, or ClassFormatError for a class file over the limit.
  std::optional<Bytes> get(const std::string& url) const;

 private:
  struct Release {
    void operator()(CURL* handle) const { curl_easy_cleanup(handle); }
    void operator()(curl_slist* list) const { curl_slist_free_all(list); }
  };
  using Handle = std::unique_ptr<CURL, Release>;

  Handle takeHandle() const;
  std::optional<Bytes> follow(CURL* handle, const std::string& url) const;

  Options options_;
  std::unique_ptr<curl_slist, Release> headers_;
  mutable std::mutex mutex_;
  mutable std::vector<Handle> idle_;
};

/// `url` up to its query or its fragment.
inline std::string_view withoutQuery(std::string_view url) { return url.substr(0, url.find_first_of("?#")); }

}  // namespace classload::http
