#include "api/values/java_type.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "model/inheritance.hpp"
#include "runtime/call_levels.hpp"

namespace classload::vm {
namespace {}  // namespace

RuntimeClass& JavaType::resolve(Thread& thread) const {
  if (RuntimeClass* known = cache != nullptr ? cache->load(std::memory_order_acquire) : nullptr) return *known;
  RuntimeClass& loaded = loadType(thread, user, descriptor);
  if (cache != nullptr) cache->store(&loaded, std::memory_order_release);
  return loaded;
}

RuntimeClass* JavaType::tryResolveClass(Thread& thread) const {
  try {
    return descriptor[0] == 'L' ? &resolve(thread) : nullptr;
  } catch (const NoClassDefFoundError&) {
    return nullptr;
  }
}

bool JavaType::accepts(Thread& thread, const RuntimeClass& type) const {
  if (cache == nullptr || cache->load(std::memory_order_relaxed) == nullptr) {
    if (descriptor == kObjectDescriptor) return true;
    // Avoid loading the class: an overload that the value cannot fit may name a class that is missing.
    if (!(isArray() ? type.isArray() : inheritsName(type, classNameOf(descriptor)))) return false;
  }
  return type.isSubtypeOf(resolve(thread));
}

const std::vector<GenericType>& JavaType::arguments() const {
  static const std::vector<GenericType> kNone;
  return generic != nullptr ? generic->arguments : kNone;
}

JavaType JavaType::argument(std::size_t index) const {
  return index < arguments().size() ? of(arguments()[index]) : JavaType{kObjectDescriptor, user};
}

JavaType JavaType::component() const {
  const bool isKnown = generic != nullptr && generic->descriptor == descriptor && !generic->arguments.empty();
  return {descriptor.substr(1), user, nullptr, isKnown ? generic->arguments.data() : nullptr};
}

bool isAboveArrays(std::string_view descriptor) {
  return descriptor == kObjectDescriptor || descriptor == "Ljava/lang/Cloneable;" ||
         descriptor == "Ljava/io/Serializable;";
}

bool isEnumClass(const RuntimeClass& type) {
  return type.lineage.size() > 2 && inheritsFromJdk(type, "java/lang/Enum");
}

bool isRecordClass(const RuntimeClass& type) {
  return type.lineage.size() == 3 && inheritsFromJdk(type, "java/lang/Record") && !type.flags.isAbstract();
}

std::vector<RuntimeField*> componentsOf(const RuntimeClass& record) {
  std::vector<RuntimeField*> fields;
  if (!isRecordClass(record)) return fields;
  for (const RecordComponent& each :
       record.file.keepWhole().recordComponents().value_or(std::vector<RecordComponent>())) {
    RuntimeField* field = record.findField(each.name, each.descriptor);
    if (field == nullptr || field->flags().isStatic()) return {};
    fields.push_back(field);
  }
  return fields;
}

RuntimeClass* collectionFor(Thread& thread, detail::Kind kind, const JavaType& type) {
  if (!type.descriptor.starts_with("Ljava/")) return nullptr;
  const auto firstThatFits = [&](std::initializer_list<std::string_view> names) -> RuntimeClass* {
    for (const std::string_view name : names) {
      RuntimeClass* candidate = JavaType{name, type.user}.tryResolveClass(thread);  // the built-in core has none
      if (candidate != nullptr && type.accepts(thread, *candidate)) return candidate;
    }
    return nullptr;
  };
  // The linked ones keep the C++ container's order.
  if (kind == detail::Kind::Map) return firstThatFits({"Ljava/util/LinkedHashMap;", "Ljava/util/TreeMap;"});
  if (kind == detail::Kind::Set) return firstThatFits({"Ljava/util/LinkedHashSet;", "Ljava/util/TreeSet;"});
  return firstThatFits({"Ljava/util/ArrayList;"});
}

std::string_view contentOfOptional(std::string_view descriptor) {
  if (!descriptor.starts_with("Ljava/util/Optional")) return {};
  if (descriptor == "Ljava/util/Optional;") return kObjectDescriptor;
  if (descriptor == "Ljava/util/OptionalInt;") return "I";
  if (descriptor == "Ljava/util/OptionalLong;") return "J";
  return descriptor == "Ljava/util/OptionalDouble;" ? "D" : "";
}

RuntimeClass& classOfConverter(Thread& thread, std::string_view binaryName, const RuntimeClass& user) {
  Loader* loader = &user.loader();
  if (user.isJdkCode) loader = thread.levels().scopeLoader();
  if (loader == nullptr) loader = &thread.world().get<Loaders>().system();
  return loadClass(thread, *loader, internalName(binaryName), nullptr);
}

std::string withArticle(std::string_view name) {
  return concat(std::string_view("aeiouAEIOU").find(name[0]) != std::string_view::npos ? "an " : "a ", name);
}

}  // namespace classload::vm
