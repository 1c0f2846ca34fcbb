#pragma once

#include <classload/classload.hpp>

#include <string>

#include "support/runnable_jdks.hpp"

namespace classload::test {

/// A Runtime with Guest.java loaded.
class Guest {
 public:
  Guest(const std::string& javaHome, Runtime::Options options = {});

  template <class Result = void, class... Arguments>
  Result call(std::string_view method, const Arguments&... arguments) const {
    return type_.callStatic<Result>(method, arguments...);
  }

  /// "type: message" of what the call throws; empty if it returns.
  template <class... Arguments>
  std::string failure(std::string_view method, const Arguments&... arguments) const {
    try {
      call(method, arguments...);
      return {};
    } catch (const JavaException& error) {
      return error.javaType() + ": " + error.message();
    }
  }

  Runtime& runtime() { return runtime_; }

 private:
  Runtime runtime_;
  Class type_;
};

}  // namespace classload::test
