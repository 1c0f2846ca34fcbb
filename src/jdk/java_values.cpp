#include "jdk/java_values.hpp"

#include <algorithm>
#include <limits>

#include "loader/loading.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {

Ref newPrimitiveArray(Thread& thread, char type, std::size_t length) {
  if (length > std::numeric_limits<std::int32_t>::max()) {
    throwJava("java.lang.OutOfMemoryError", "Required array size too large");
  }
  return thread.newArray(arrayClassOf(thread, primitiveClass(thread, type)), static_cast<std::int32_t>(length));
}

Ref newByteArray(Thread& thread, std::span<const std::uint8_t> content) {
  Ref array = newPrimitiveArray(thread, 'B', content.size());
  std::copy(content.begin(), content.end(), array->elements<std::uint8_t>().begin());
  return array;
}

Ref newStringArray(Thread& thread, std::span<const std::string> utf8) {
  Ref array = newArrayOf(thread, "java/lang/String", utf8.size());
  for (std::size_t index = 0; index < utf8.size(); ++index) storeElement(array, index, newString(thread, utf8[index]));
  return array;
}

std::string internalNameOf(Ref string) { return slashed(toModifiedUtf8(requireNonNull(string))); }

Ref dottedString(Thread& thread, std::string_view internalName) { return internedString(thread, dotted(internalName)); }

}  // namespace classload::vm
