#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/input_limits.hpp"
#include "base/text.hpp"
#include "verify/type.hpp"

namespace classload::vm::verify {

/// Why a method was refused. verifyClass() adds the method and the instruction, and makes a Java error of it.
struct Fault : std::exception {
  enum class Kind : std::uint8_t {
    Unsafe,      // a VerifyError
    Malformed,   // a ClassFormatError
    Fatal,       // a ClassFormatError after which version 50 gets no second try
    Unlinkable,  // a plain LinkageError
  };

  Fault(Kind faultKind, std::string what) : kind(faultKind), text(std::move(what)) {}
  const char* what() const noexcept override { return text.c_str(); }

  Kind kind;
  std::string text;  // in modified UTF-8
  std::optional<Type> found;
  std::optional<Type> expected;
  std::string_view expectedInWords;  // where no single type is expected
};

template <Fault::Kind Severity = Fault::Kind::Unsafe, class... Pieces>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(Pieces... pieces) {
  throw Fault(Severity, concat(pieces...));
}

// Without noinline, a flattened caller gets a copy at each of its checks.
[[noreturn, gnu::cold, gnu::noinline]] void refuseType(std::string_view text, Type found, Type expected);
[[noreturn, gnu::cold, gnu::noinline]] void refuseType(std::string_view text, Type found, const char* expectedInWords);

/// Bounds the time and the memory that one method may take.
class Budget {
 public:
  void renew() { spent_ = 0; }
  void spend(std::size_t steps) {
    spent_ += steps;
    if (spent_ > kMaxVerifierSteps) {
      refuse<Fault::Kind::Fatal>("Verification is over the limit of ", kMaxVerifierSteps, " steps for a method");
    }
  }
  /// Storing a type costs more than examining one, so that the budget also bounds memory.
  void spendOnStoring(std::size_t types) { spend(types * 16); }

 private:
  std::size_t spent_ = 0;
};

}  // namespace classload::vm::verify
