#include "runtime/calls.hpp"

#include "base/errors.hpp"
#include "link/initialization.hpp"
#include "loader/loading.hpp"

namespace classload::vm {

RuntimeClass& initializedBootClass(Thread& thread, std::string_view name) {
  RuntimeClass& type = bootClass(thread, name);
  initializeClass(thread, type, "the runtime");
  return type;
}

RuntimeMethod& methodOf(const RuntimeClass& type, std::string_view name, std::string_view descriptor) {
  for (const RuntimeClass* owner = &type; owner != nullptr; owner = owner->superclass) {
    if (RuntimeMethod* method = owner->findMethod(name, descriptor)) return *method;
  }
  for (const RuntimeClass* owner : type.allInterfaces) {
    if (RuntimeMethod* method = owner->findMethod(name, descriptor)) return *method;
  }
  throw NoSuchMethodError(concat(type.binaryName(), '.', name, descriptor));
}

}  // namespace classload::vm
