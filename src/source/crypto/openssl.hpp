#pragma once

#include <openssl/err.h>

#include <classload/errors.hpp>

#include <memory>

namespace classload::crypto {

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

/// Takes the errors of its scope off the thread's queue, where they would confuse a host that uses OpenSSL too.
class ErrorScope {
 public:
  ErrorScope() { ERR_set_mark(); }
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;
  ~ErrorScope() { ERR_pop_to_mark(); }
};

}  // namespace classload::crypto
