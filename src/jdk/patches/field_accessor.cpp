// Field.get and Field.set, once the JDK has checked access.

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/boot/class_context.hpp"
#include "jdk/invoke/invoke_state.hpp"
#include "jdk/jdk.hpp"
#include "jdk/patches/accessor.hpp"
#include "jdk/patches/patches.hpp"
#include "jdk/reflect/boxing.hpp"
#include "jdk/reflect/members.hpp"
#include "link/initialization.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kIllegalAccess = "java.lang.IllegalAccessException";

/// One read or write: the arguments of an accessor's method.
class FieldAccess {
 public:
  FieldAccess(Thread& thread, const Slot* arguments)
      : thread_(thread),
        accessor_(Accessor::in(arguments[0].as<Ref>())),
        field_(*static_cast<RuntimeField*>(accessor_.member)),
        receiver_(field_.flags().isStatic() ? nullptr : arguments[1].as<Ref>()) {}

  Ref get() {
    void* place = address("get");
    if (const std::optional<Ref> own = Jdk::of(thread_).valueForPlugin(thread_, field_)) return *own;
    return box(thread_, field_.type, loadSlot(place, field_.type));
  }

  Slot getAs(char wanted) {
    if (!widens(field_.type, wanted)) {
      throwJava(kIllegalArgument, concat("Attempt to get ", type().binaryName(), " field \"", qualifiedName(),
                                         "\" with illegal data type conversion to ", primitiveName(wanted)));
    }
    return widen(loadSlot(address("get"), field_.type), field_.type, wanted);
  }

  void set(Ref object) {
    void* place = address({});
    if (accessor_.isReadOnly) refuseToSet(kIllegalAccess, describe(object));
    const std::optional<Slot> value = valueFor(object, type());
    if (!value) refuseToSet(kIllegalArgument, describe(object));
    storeSlot(place, field_.type, *value);
  }

  void setFrom(char given, Slot value) {
    if (!widens(given, field_.type)) refuseToSet(kIllegalArgument, describe(given, value));
    void* place = address(accessor_.isReadOnly ? "" : "set");
    value = widen(value, given, field_.type);
    if (accessor_.isReadOnly) refuseToSet(kIllegalAccess, describe(field_.type, value));
    storeSlot(place, field_.type, value);
  }

 private:
  const RuntimeClass& type() const { return classOf(accessor_.types); }

  // Since JDK 18, some operations have their own words for a wrong receiver: those that give a `verb`.
  void* address(std::string_view verb) {
    if (!field_.flags().isStatic() && !requireNonNull(receiver_)->type().isSubclassOf(*field_.owner)) {
      if (verb.empty() || Jdk::of(thread_).version() < 18) refuseToSet(kIllegalArgument, describe(receiver_));
      throwJava(kIllegalArgument, concat("Can not ", verb, describeField(), " on ", describe(receiver_)));
    }
    prepareField(thread_, field_, receiver_);
    return receiver_ != nullptr ? receiver_->addressAt(field_.offset) : field_.staticAddress();
  }

  [[noreturn]] void refuseToSet(std::string_view exception, const std::string& value) const {
    throwJava(exception, concat("Can not set", describeField(), " to ", value));
  }

  std::string qualifiedName() const { return concat(field_.owner->binaryName(), '.', modifiedToUtf8(field_.name())); }

  std::string describeField() const {
    return concat(field_.flags().isStatic() ? " static" : "", field_.flags().isFinal() ? " final " : " ",
                  type().binaryName(), " field ", qualifiedName());
  }

  static std::string describe(Ref object) { return object != nullptr ? object->type().binaryName() : "null value"; }

  std::string describe(char primitive, Slot value) const {
    Ref text = callVirtual<Ref>(thread_, box(thread_, primitive, value), "toString", "()Ljava/lang/String;");
    return concat('(', primitiveName(primitive), ')', toUtf8(text));
  }

  Thread& thread_;
  Accessor accessor_;
  RuntimeField& field_;
  Ref receiver_;
};

Slot get(Thread& thread, const Executable& /*self*/, Slot* arguments) {
  return Slot::of(FieldAccess(thread, arguments).get());
}

Slot set(Thread& thread, const Executable& /*self*/, Slot* arguments) {
  FieldAccess(thread, arguments).set(arguments[2].as<Ref>());
  return {};
}

// These two serve all primitive types: the descriptors are "(Ljava/lang/Object;)I" and "(Ljava/lang/Object;I)V".
Slot getPrimitive(Thread& thread, const Executable& self, Slot* arguments) {
  return FieldAccess(thread, arguments).getAs(self.method->descriptor().text().back());
}

Slot setPrimitive(Thread& thread, const Executable& self, Slot* arguments) {
  const std::string_view descriptor = self.method->descriptor();
  FieldAccess(thread, arguments).setFrom(descriptor[descriptor.size() - 3], arguments[2]);
  return {};
}

// The shortcuts take an instance field of a guest's class, which needs no preparing, and a value of its very type.

/// Null where a shortcut gives up.
std::byte* plainFieldAt(const Accessor& accessor, Ref receiver, char type) {
  const auto& field = *static_cast<const RuntimeField*>(accessor.member);
  const bool isPlain = field.type == type && !field.flags().isStatic() && !field.owner->isJdkCode &&
                       receiver != nullptr && receiver->type().isSubclassOf(*field.owner);
  return isPlain ? receiver->addressAt(field.offset) : nullptr;
}

template <char kType, class T>
[[gnu::flatten]] bool tryGetField(Thread& /*thread*/, const Slot* arguments, Slot& result, const void* /*data*/) {
  if (arguments[0].as<Ref>() == nullptr) return false;
  const std::byte* place = plainFieldAt(Accessor::in(arguments[0].as<Ref>()), arguments[1].as<Ref>(), kType);
  if (place != nullptr) result = Slot::of(loadVolatile<T>(place));
  return place != nullptr;
}

template <char kType, class T>
[[gnu::flatten]] bool trySetField(Thread& /*thread*/, const Slot* arguments, Slot& /*result*/, const void* /*data*/) {
  if (arguments[0].as<Ref>() == nullptr) return false;
  const Accessor accessor = Accessor::in(arguments[0].as<Ref>());
  std::byte* place = plainFieldAt(accessor, arguments[1].as<Ref>(), kType);
  if (place == nullptr || accessor.isReadOnly) return false;
  const T value = arguments[2].as<T>();
  if constexpr (kType == 'L') {
    if (value != nullptr && !value->type().isSubtypeOf(classOf(accessor.types))) return false;
  }
  storeVolatile(place, value);
  return true;
}

std::pair<Shortcut, Shortcut> getterAndSetterOf(char type) {
  switch (type) {
    case 'I': return {tryGetField<'I', std::int32_t>, trySetField<'I', std::int32_t>};
    case 'J': return {tryGetField<'J', std::int64_t>, trySetField<'J', std::int64_t>};
    case 'D': return {tryGetField<'D', double>, trySetField<'D', double>};
    default: return {};
  }
}

std::vector<AccessorMethod> accessorMethods() {
  std::vector<AccessorMethod> methods{{"get", "(Ljava/lang/Object;)Ljava/lang/Object;", get, tryGetField<'L', Ref>},
                                      {"set", "(Ljava/lang/Object;Ljava/lang/Object;)V", set, trySetField<'L', Ref>}};
  for (const std::string_view named : {"ZBoolean", "BByte", "CChar", "SShort", "IInt", "JLong", "FFloat", "DDouble"}) {
    const auto [getter, setter] = getterAndSetterOf(named[0]);
    methods.push_back({concat("get", named.substr(1)), concat("(Ljava/lang/Object;)", named[0]), getPrimitive, getter});
    methods.push_back(
        {concat("set", named.substr(1)), concat("(Ljava/lang/Object;", named[0], ")V"), setPrimitive, setter});
  }
  return methods;
}

constexpr AccessorClass kFieldAccessor{"jdk/internal/reflect/HostFieldAccessor", "java/lang/Object",
                                       "jdk/internal/reflect/FieldAccessor", accessorMethods};

Ref newFieldAccessor(Thread& thread, Ref /*factory*/, Ref object, bool overridesAccess) {
  Jdk& jdk = Jdk::of(thread);
  RuntimeField& field = reflectedField(thread, requireNonNull(object));
  if (field.flags().isStatic() || jdk.version() >= 18) initializeClass(thread, *field.owner, "reflection");
  const bool isReadOnly = field.flags().isFinal() && (!overridesAccess || isTrustedFinal(field));
  return newAccessor(thread, jdk.invokeState().fieldAccessorClass, kFieldAccessor,
                     {&field, field.owner, getField(thread, object, "type"), isReadOnly});
}

}  // namespace

void addFieldAccessorPatches(NativeTable& natives) {
  natives.add("jdk/internal/reflect/ReflectionFactory", {{"newFieldAccessor", patch<newFieldAccessor>}});
}

}  // namespace classload::vm
