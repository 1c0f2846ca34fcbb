#include "verify/fault.hpp"

namespace classload::vm::verify {

void refuseType(std::string_view text, Type found, Type expected) {
  Fault fault(Fault::Kind::Unsafe, std::string(text));
  fault.found = found;
  fault.expected = expected;
  throw Fault(std::move(fault));
}

void refuseType(std::string_view text, Type found, const char* expectedInWords) {
  Fault fault(Fault::Kind::Unsafe, std::string(text));
  fault.found = found;
  fault.expectedInWords = expectedInWords;
  throw Fault(std::move(fault));
}

}  // namespace classload::vm::verify
