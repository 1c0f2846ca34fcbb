#include "jdk/natives.hpp"

#include "classfile/descriptor.hpp"
#include "runtime/calls.hpp"

namespace classload::vm {
namespace {

char shapeOfType(char type) {
  switch (type) {
    case '[': return 'L';
    case 'Z':
    case 'B':
    case 'C':
    case 'S': return 'I';
    default: return type;
  }
}

bool fits(std::string_view shape, const RuntimeMethod& method) {
  if (shape[0] != '?' && shape[0] != shapeOfType(returnType(method.descriptor())[0])) return false;
  std::string parameters = method.flags().isStatic() ? "" : "L";
  for (const std::string_view type : parameterTypes(method.descriptor())) parameters += shapeOfType(type[0]);
  return parameters.starts_with(shape.substr(1));
}

bool names(const NativeTable::Entry& listed, const RuntimeMethod& method) {
  const std::string_view name = method.name();
  const std::string_view entry = listed.method;
  if (listed.onlyIfNative && name.ends_with('0') && name.substr(0, name.size() - 1) == entry) return true;
  return entry.starts_with(name) && (entry.size() == name.size() || method.descriptor() == entry.substr(name.size()));
}

}  // namespace

Slot NativeCall::runBytecode(Thread& thread) const { return invokeBytecode(thread, self, arguments); }

Slot NativeCall::finishInBytecode(Thread& thread) const {
  return invokeBytecodeLeavingException(thread, self, arguments);
}

void NativeTable::add(std::string_view className, std::initializer_list<Entry> entries) {
  std::vector<Entry>& known = classes_[className];
  known.insert(known.end(), entries);
}

void NativeTable::addIfNative(std::string_view className, std::initializer_list<Entry> entries) {
  std::vector<Entry>& known = classes_[className];
  for (const Entry& entry : entries) known.push_back({entry.method, entry.native, true});
}

std::optional<Binding> NativeTable::find(const RuntimeMethod& method) const {
  const auto found = classes_.find(method.owner->name);
  if (found == classes_.end()) return std::nullopt;
  Binding binding;
  for (const Entry& entry : found->second) {
    if (entry.onlyIfNative && !method.flags().isNative()) continue;
    if (!names(entry, method) || !fits(entry.native.shape, method)) continue;
    if (binding.function == nullptr) binding.function = entry.native.function;
    if (binding.shortcut == nullptr) binding.shortcut = entry.native.shortcut;
  }
  if (binding.function == nullptr && binding.shortcut == nullptr) return std::nullopt;
  return binding;
}

void nothingToDo(Thread& /*thread*/) {}

}  // namespace classload::vm
