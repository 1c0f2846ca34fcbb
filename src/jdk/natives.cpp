#include "jdk/natives.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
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

bool fits(const NativeTable::Entry& entry, const RuntimeMethod& method) {
  const std::string_view shape = entry.native.shape;
  if (shape[0] != '?' && shape[0] != shapeOfType(returnType(method.descriptor())[0])) return false;
  std::string parameters = method.flags().isStatic() ? "" : "L";
  for (const std::string_view type : parameterTypes(method.descriptor())) parameters += shapeOfType(type[0]);
  // A shortcut that ignored a parameter of some new overload would give that overload wrong results.
  const bool takesAll =
      entry.native.role == Native::Role::Shortcut && !entry.method.ends_with(method.descriptor().text());
  return takesAll ? parameters == shape.substr(1) : parameters.starts_with(shape.substr(1));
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

bool FieldLayout::holds(Mutator& mutator) const {
  SearchTrail trail;
  const RuntimeClass* type = tryLoadClass(mutator, mutator.world().get<Loaders>().bootstrap(), className, trail);
  for (const RuntimeClass* owner = type; owner != nullptr; owner = owner->superclass) {
    if (const RuntimeField* field = owner->findField(name)) {
      return !field->flags().isStatic() && field->descriptor() == descriptor && field->offset == offset;
    }
  }
  return false;
}

bool NativeTable::Entry::binds(const RuntimeMethod& candidate) const {
  return (!onlyIfNative || candidate.flags().isNative()) && names(*this, candidate) && fits(*this, candidate);
}

void NativeTable::add(std::string_view className, std::initializer_list<Entry> entries) {
  std::vector<Entry>& known = classes_[className].entries;
  known.insert(known.end(), entries);
}

void NativeTable::addIfNative(std::string_view className, std::initializer_list<Entry> entries) {
  std::vector<Entry>& known = classes_[className].entries;
  for (const Entry& entry : entries) known.push_back({entry.method, entry.native, entry.versions, true});
}

void NativeTable::requireForShortcuts(std::string_view className, std::span<const FieldLayout> fields) {
  classes_[className].shortcutLayout = fields;
}

std::optional<Binding> NativeTable::find(Mutator& mutator, const RuntimeMethod& method) const {
  const auto found = classes_.find(method.owner->name);
  if (found == classes_.end()) return std::nullopt;
  Binding binding;
  for (const Entry& entry : found->second.entries) {
    if (!entry.binds(method)) continue;
    if (binding.function == nullptr) binding.function = entry.native.function;
    if (binding.shortcut == nullptr) binding.shortcut = entry.native.shortcut;
  }
  const auto holds = [&](const FieldLayout& field) { return field.holds(mutator); };
  if (binding.shortcut != nullptr && !std::ranges::all_of(found->second.shortcutLayout, holds)) {
    binding.shortcut = nullptr;
  }
  if (binding.function == nullptr && binding.shortcut == nullptr) return std::nullopt;
  return binding;
}

void nothingToDo(Thread& /*thread*/) {}

}  // namespace classload::vm
