// Loading libcurl and the 30 libraries that it needs takes longer than the rest of a short run. So the command defines
// those of its functions that the http component calls, each loading the real one at its first call, and the linker
// leaves the library out. If a function is missing here, the command is simply linked to libcurl again.

#include <curl/curl.h>
#include <dlfcn.h>

#include <classload/errors.hpp>

#include <cstdarg>

#define CLASSLOAD_REAL(name) reinterpret_cast<decltype(&(name))>(lookUp(#name))

namespace {

void* lookUp(const char* name) {
  static void* const kLibrary = [] {
    void* library = dlopen("libcurl.so.4", RTLD_NOW);
    return library != nullptr ? library : dlopen("libcurl-gnutls.so.4", RTLD_NOW);
  }();
  void* function = kLibrary != nullptr ? dlsym(kLibrary, name) : nullptr;
  if (function == nullptr) throw classload::SourceError("http and https URLs need libcurl.so.4, which will not load");
  return function;
}

}  // namespace

extern "C" {

CURLcode curl_global_init(long flags) { return CLASSLOAD_REAL(curl_global_init)(flags); }

CURL* curl_easy_init() { return CLASSLOAD_REAL(curl_easy_init)(); }
CURLcode curl_easy_perform(CURL* handle) { return CLASSLOAD_REAL(curl_easy_perform)(handle); }
void curl_easy_cleanup(CURL* handle) { CLASSLOAD_REAL(curl_easy_cleanup)(handle); }
const char* curl_easy_strerror(CURLcode code) { return CLASSLOAD_REAL(curl_easy_strerror)(code); }

// Clang objects to an enum before "...". These two are as wide as an int, and the signatures are libcurl's.
#pragma GCC diagnostic ignored "-Wvarargs"

// An option's number says what type its value has.
CURLcode(curl_easy_setopt)(CURL* handle, CURLoption option, ...) {
  const auto real = CLASSLOAD_REAL(curl_easy_setopt);
  std::va_list value;
  va_start(value, option);
  CURLcode result = CURLE_OK;
  if (option < CURLOPTTYPE_OBJECTPOINT) {
    result = real(handle, option, va_arg(value, long));
  } else if (option >= CURLOPTTYPE_OFF_T && option < CURLOPTTYPE_BLOB) {
    result = real(handle, option, va_arg(value, curl_off_t));
  } else {
    result = real(handle, option, va_arg(value, void*));
  }
  va_end(value);
  return result;
}

CURLcode(curl_easy_getinfo)(CURL* handle, CURLINFO info, ...) {
  std::va_list rest;
  va_start(rest, info);
  void* result = va_arg(rest, void*);
  va_end(rest);
  return CLASSLOAD_REAL(curl_easy_getinfo)(handle, info, result);
}

curl_slist* curl_slist_append(curl_slist* list, const char* text) {
  return CLASSLOAD_REAL(curl_slist_append)(list, text);
}
void curl_slist_free_all(curl_slist* list) { CLASSLOAD_REAL(curl_slist_free_all)(list); }

}  // extern "C"
