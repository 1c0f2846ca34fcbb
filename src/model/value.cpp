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

}  // namespace classload::vm
