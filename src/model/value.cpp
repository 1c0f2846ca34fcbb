#include "model/value.hpp"

namespace classload::vm {

Slot loadSlot(const void* address, char type) {
  switch (type) {
    case 'Z':
    case 'B': return Slot::of(loadVolatile<std::int8_t>(address));
    case 'C': return Slot::of(loadVolatile<char16_t>(address));
    case 'S': return Slot::of(loadVolatile<std::int16_t>(address));
    case 'I':
    case 'F': return Slot::of(loadVolatile<std::int32_t>(address));
    default: return Slot::of(loadVolatile<std::int64_t>(address));
  }
}

void storeSlot(void* address, char type, Slot value) {
  switch (type) {
    case 'Z': storeVolatile(address, static_cast<std::int8_t>(value.bits & 1U)); break;
    case 'B': storeVolatile(address, value.as<std::int8_t>()); break;
    case 'C':
    case 'S': storeVolatile(address, value.as<std::int16_t>()); break;
    case 'I':
    case 'F': storeVolatile(address, value.as<std::int32_t>()); break;
    default: storeVolatile(address, value.as<std::int64_t>());
  }
}

}  // namespace classload::vm
