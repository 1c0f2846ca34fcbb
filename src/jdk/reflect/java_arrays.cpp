#include "jdk/reflect/java_arrays.hpp"

#include <algorithm>

#include "loader/loading.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {

Ref newArrayOf(Thread& thread, std::string_view elementName, std::size_t length) {
  return thread.newArray(arrayClassOf(thread, bootClass(thread, elementName)), static_cast<std::int32_t>(length));
}

Ref newArrayOf(Thread& thread, std::string_view elementName, std::span<const Ref> objects) {
  Ref array = newArrayOf(thread, elementName, objects.size());
  for (std::size_t index = 0; index < objects.size(); ++index) storeElement(array, index, objects[index]);
  return array;
}

Ref newMirrorArray(Thread& thread, std::span<RuntimeClass* const> types) {
  Ref array = newArrayOf(thread, "java/lang/Class", types.size());
  for (std::size_t index = 0; index < types.size(); ++index)
    storeElement(array, index, mirrorOf(thread, *types[index]));
  return array;
}

Ref attributeBytes(Thread& thread, const RuntimeClass& type, std::uint32_t tableAt, std::string_view name) {
  const std::optional<ByteSpan> body = type.file.keepWhole().attribute(tableAt, name);
  if (!body) return nullptr;
  Ref array =
      thread.newArray(arrayClassOf(thread, primitiveClass(thread, 'B')), static_cast<std::int32_t>(body->size()));
  std::copy(body->begin(), body->end(), array->elements<std::uint8_t>().begin());
  return array;
}

}  // namespace classload::vm
