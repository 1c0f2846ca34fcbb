#pragma once

#include <string>

#include "runtime/thread.hpp"

namespace classload::vm {

/// Builds a java.lang.String from Java values, as StringBuilder would.
class TextBuilder {
 public:
  explicit TextBuilder(Thread& thread) : thread_(thread) {}

  void appendLatin1(std::string_view text);
  /// `string` must not be null.
  void appendString(Ref string);
  /// String.valueOf(), which runs toString() of an object. `type` is the first letter of the value's descriptor.
  void appendValue(char type, Slot value);

  Ref finish();

 private:
  void appendUtf16(std::string_view bytes);
  void appendObject(Ref object);
  void checkRoomFor(std::size_t characters) const;

  Thread& thread_;
  std::string bytes_;
  bool isLatin1_ = true;
};

}  // namespace classload::vm
