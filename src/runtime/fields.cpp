#include "runtime/fields.hpp"

#include "base/errors.hpp"

namespace classload::vm {

RuntimeField& fieldOf(const RuntimeClass& type, std::string_view name) {
  for (const bool isJdkCode : {true, false}) {
    for (const RuntimeClass* owner = &type; owner != nullptr; owner = owner->superclass) {
      if (RuntimeField* field = owner->isJdkCode == isJdkCode ? owner->findField(name) : nullptr) return *field;
    }
  }
  throw NoSuchFieldError(concat(type.binaryName(), '.', name));
}

}  // namespace classload::vm
