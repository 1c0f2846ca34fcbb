#pragma once

#include <openssl/asn1.h>
#include <openssl/bio.h>
#include <openssl/err.h>

#include <classload/errors.hpp>

#include <memory>
#include <string_view>

namespace classload::vm {

template <auto Free>
struct FreeWith {
  template <class Object>
  void operator()(Object* object) const {
    Free(object);
  }
};

/// Owns an object of OpenSSL's.
template <class Object, auto Free>
using Owned = std::unique_ptr<Object, FreeWith<Free>>;

/// For calls that fail only when memory or an algorithm is missing.
inline void require(bool succeeded, const char* action) {
  if (!succeeded) throw Error(std::string("OpenSSL cannot ") + action);
}

inline std::string_view bytesOf(const ASN1_STRING* string) {
  return {reinterpret_cast<const char*>(ASN1_STRING_get0_data(string)),
          static_cast<std::size_t>(ASN1_STRING_length(string))};
}

/// A stream over `bytes`, which must outlive it.
inline Owned<BIO, BIO_free> readerOf(std::string_view bytes) {
  Owned<BIO, BIO_free> reader(BIO_new_mem_buf(bytes.empty() ? "" : bytes.data(), static_cast<int>(bytes.size())));
  require(reader != nullptr, "read from memory");
  return reader;
}

/// Takes the errors of its scope off the thread's queue, where they would confuse a host that uses OpenSSL too.
class ErrorScope {
 public:
  ErrorScope() { ERR_set_mark(); }
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;
  ~ErrorScope() { ERR_pop_to_mark(); }
};

}  // namespace classload::vm
