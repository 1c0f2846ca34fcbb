// sun.misc.Unsafe, the door through which code outside the JDK reaches raw memory. The permission and the types of
// stored references are checked here, so that the JDK's collections and VarHandles, which check their own, do not pay.
//
// Without the permission, code may reach arrays, the fields of classes that are neither the JDK's nor a neighbour's,
// the memory that it has allocated, and that of the direct buffers which it holds.

#include <algorithm>

#include "base/errors.hpp"
#include "classfile/descriptor.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/field_offsets.hpp"
#include "jdk/memory/memory_natives.hpp"
#include "jdk/memory/object_access.hpp"
#include "jdk/memory/unsafe_ranges.hpp"
#include "jdk/patches/patches.hpp"
#include "jdk/reflect/members.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "model/plugin_state.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {
namespace {

using Right = UnsafeRanges::Right;

/// It runs any private constructor, which is as good as all of Unsafe.
constexpr std::string_view kReflectionFactory = "sun/reflect/ReflectionFactory";

[[noreturn]] void refuseUnsafe(Thread& thread, std::string_view target) {
  refuse(thread, concat("using sun.misc.Unsafe on ", target, " needs the permission \"unsafe\""));
}

void requireFactory(Thread& thread) {
  if (permissionsOf(thread).unsafe) return;
  refuse(thread, "using sun.reflect.ReflectionFactory needs the permission \"unsafe\"");
}

/// Libraries take the factory by reflection, and that is where they are ready to fall back on something else.
Slot checkCanSetAccessible(Thread& thread, const NativeCall& call, Ref /*member*/, Ref /*caller*/, Ref owner) {
  if (classOf(owner).name == kReflectionFactory && classOf(owner).isJdkCode) requireFactory(thread);
  return call.runBytecode(thread);
}

/// sun.misc and sun.reflect are open to all, and a class that is added to them could use the JDK's internal Unsafe.
Slot defineBesideLookupClass(Thread& thread, const NativeCall& call, Ref lookup) {
  const RuntimeClass& host = classOf(getField(thread, lookup, "lookupClass"));
  const std::string_view name = host.name;
  if (host.isJdkCode && (name.starts_with("sun/misc/") || name.starts_with("sun/reflect/")) &&
      !permissionsOf(thread).unsafe) {
    refuse(thread, concat("defining a class beside ", host.binaryName(), " needs the permission \"unsafe\""));
  }
  return call.finishInBytecode(thread);
}

/// Whether `type` is the JDK's or a neighbour's. A plug-in above or below the acting one is no neighbour.
bool isForeign(const Thread& thread, const RuntimeClass& type) {
  if (type.isJdkCode) return true;
  const PluginState* owner = type.loader().plugin();
  const PluginState* acting = owner != nullptr ? thread.actingPlugin() : nullptr;
  if (acting == nullptr) return false;
  for (const Loader* loader = &type.loader(); loader != nullptr; loader = loader->parent()) {
    if (loader->plugin() == acting) return false;
  }
  const RuntimeClass* asker = askingClass(thread);
  return asker == nullptr || !asker->loader().isAtOrBelow(type.loader());
}

bool isBufferAddress(const RuntimeField& field) {
  return field.name() == "address" && field.owner->name == "java/nio/Buffer" && field.owner->isJdkCode;
}

/// Memory goes with the code that asks, so that a shared library can pool it among plug-ins.
std::uint64_t memoryHolder(const Thread& thread) {
  const RuntimeClass* asker = askingClass(thread);
  return idOf(asker != nullptr ? asker->loader().plugin() : nullptr);
}

void requireMemory(Thread& thread, std::int64_t address, std::int64_t bytes, Right right) {
  const UnsafeRanges& ranges = Jdk::of(thread).unsafeRanges();
  if (bytes != 0 && !ranges.allows(memoryHolder(thread), address, bytes, right) &&
      !(thread.actingPlugin() != nullptr && ranges.allows(thread.actingPlugin()->loaderId, address, bytes, right))) {
    refuseUnsafe(thread, "memory that the code has not allocated");
  }
}

/// Code that reads the address of a direct ByteBuffer may do there what the buffer lets it do.
bool grantBuffer(Thread& thread, Ref buffer) {
  if (!buffer->type().isSubclassOf(initializedBootClass(thread, "java/nio/ByteBuffer"))) return false;
  if (getField(thread, buffer, "hb") != nullptr) return true;
  Jdk::of(thread).unsafeRanges().grant(memoryHolder(thread), getField<std::int64_t>(thread, buffer, "address"),
                                       getField<std::int32_t>(thread, buffer, "capacity"),
                                       getField<bool>(thread, buffer, "isReadOnly") ? Right::Read : Right::Write);
  return true;
}

/// `place` is a base and an offset. A range that is in no field at all fails when it is used.
void requireRange(Thread& thread, const Slot* place, std::int64_t bytes, Right right) {
  Ref base = place[0].as<Ref>();
  const auto offset = place[1].as<std::int64_t>();
  if (base == nullptr) {
    requireMemory(thread, offset, bytes, right);
  } else if (base->type().kind == ObjectKind::Mirror) {
    const RuntimeClass& type = offset >= kStaticOffsetTag ? classOf(base) : base->type();
    if (isForeign(thread, type)) refuseUnsafe(thread, type.binaryName());
  } else if (!base->type().isArray()) {
    for (const RuntimeClass* type : base->type().lineage) {
      if (!isForeign(thread, *type)) continue;
      for (const RuntimeField& field : type->fields) {
        const std::int64_t at = field.offset;
        if (field.flags().isStatic() || offset >= at + sizeOfType(field.type) || at - bytes >= offset) continue;
        if (right != Right::Read || !isBufferAddress(field) || !grantBuffer(thread, base)) {
          refuseUnsafe(thread, type->binaryName());
        }
      }
    }
  }
}

void checkStoredType(Thread& thread, Ref base, std::int64_t offset, Ref value) {
  const RuntimeField* field = referenceFieldAt(base, offset);
  if (value == nullptr) return;
  const RuntimeClass& wanted =
      field == nullptr ? *base->type().component : loadType(thread, *field->owner, field->descriptor());
  if (!wanted.isInterface() && !value->type().isSubtypeOf(wanted)) {
    throwJava("java.lang.InternalError", concat("bad unsafe memory access: a ", value->type().binaryName(),
                                                " cannot be stored as a ", wanted.binaryName()));
  }
}

/// As deserialization does, it may skip the constructors of the JDK's classes that are Serializable or have no state.
void requireAllocation(Thread& thread, const RuntimeClass& type) {
  if (isForeign(thread, type)) refuseUnsafe(thread, type.binaryName());
  const RuntimeClass* inherited = &type;
  while (inherited != nullptr && !inherited->isJdkCode) inherited = inherited->superclass;
  if (inherited == nullptr || inherited->isSubtypeOf(bootClass(thread, "java/io/Serializable"))) return;
  for (const RuntimeClass* each : inherited->lineage) {
    if (!std::ranges::all_of(each->fields, [](const RuntimeField& field) { return field.flags().isStatic(); })) {
      refuseUnsafe(thread, concat("a subclass of ", inherited->binaryName()));
    }
  }
}

/// A get, a put or an atomic update. Its value has the type of the last parameter, if it writes, or else the result.
void requireValue(Thread& thread, const RuntimeMethod& method, const Slot* arguments, bool hasBase) {
  const std::string_view descriptor = method.descriptor();
  const bool writes = method.argumentSlots() > (hasBase ? 4 : 3);
  const char type = descriptor[writes ? descriptor.find(')') - 1 : descriptor.size() - 1];
  const std::array place{hasBase ? arguments[1] : Slot{}, arguments[hasBase ? 2 : 1]};
  requireRange(thread, place.data(), sizeOfType(type == ';' ? 'L' : type), writes ? Right::Write : Right::Read);
}

/// Throws SecurityException unless the call is one that needs no permission.
void requireHarmless(Thread& thread, const RuntimeMethod& method, const Slot* arguments) {
  const std::string_view name = method.name();
  const std::string_view descriptor = method.descriptor();
  const bool hasBase = descriptor.starts_with("(Ljava/lang/Object;J");
  const auto number = [&](std::size_t slot) { return arguments[slot].as<std::int64_t>(); };
  if (name == "copyMemory" && hasBase) {
    requireRange(thread, arguments + 1, std::max<std::int64_t>(number(7), 0), Right::Read);
    requireRange(thread, arguments + 4, std::max<std::int64_t>(number(7), 0), Right::Write);
  } else if (name == "copyMemory") {
    requireMemory(thread, number(1), number(5), Right::Read);
    requireMemory(thread, number(3), number(5), Right::Write);
  } else if (name == "setMemory" && hasBase) {
    requireRange(thread, arguments + 1, std::max<std::int64_t>(number(4), 0), Right::Write);
  } else if (name == "setMemory") {
    requireMemory(thread, number(1), number(3), Right::Write);
  } else if (name == "freeMemory" || name == "reallocateMemory") {
    if (number(1) != 0) requireMemory(thread, number(1), 1, Right::Free);
  } else if (hasBase || descriptor.starts_with("(J")) {
    if (name != "allocateMemory") requireValue(thread, method, arguments, hasBase);
  } else if (Ref subject = descriptor.starts_with("(L") ? arguments[1].as<Ref>() : nullptr) {
    if (descriptor.starts_with("(Ljava/lang/reflect/Field;")) {
      // Libraries ask for offsets as they start, which is where they are ready to fall back on something else.
      const RuntimeField& field = reflectedField(thread, subject);
      if (isForeign(thread, *field.owner) && !isBufferAddress(field)) refuseUnsafe(thread, field.owner->binaryName());
    } else if (name == "allocateInstance") {
      requireAllocation(thread, classOf(subject));
    } else if (name == "unpark" && !subject->type().isSubclassOf(bootClass(thread, "java/lang/Thread"))) {
      refuseUnsafe(thread, subject->type().binaryName());
    } else if (name == "ensureClassInitialized" && isForeign(thread, classOf(subject))) {
      refuseUnsafe(thread, classOf(subject).binaryName());
    }
  }
}

template <bool kStoresReference>
RuntimeMethod& checkUnsafeCall(Thread& thread, const Executable& self, Slot* arguments) {
  RuntimeMethod& method = *self.method;
  if (!permissionsOf(thread).unsafe) requireHarmless(thread, method, arguments);
  if (kStoresReference) {
    checkStoredType(thread, arguments[1].as<Ref>(), arguments[2].as<std::int64_t>(),
                    arguments[method.argumentSlots() - 1].as<Ref>());
  }
  return method;
}

Slot allocateForCaller(Thread& thread, const Executable& self, Slot* arguments) {
  checkUnsafeCall<false>(thread, self, arguments);
  const Slot address = invokeBytecode(thread, self, arguments);
  if (address.bits != 0) {
    Jdk::of(thread).unsafeRanges().grant(memoryHolder(thread), address.as<std::int64_t>(), 0, Right::Free);
  }
  return address;
}

RuntimeMethod& checkFactoryCall(Thread& thread, const Executable& self, Slot* /*arguments*/) {
  requireFactory(thread);
  return *self.method;
}

// Shortcuts for one value, where the answer does not depend on who asks. Their data is internalAccessFor().

bool mayAllUseUnsafe(const Thread& thread) {
  return Jdk::of(thread).settings().permissions.unsafe && !thread.world().get<Loaders>().hasPlugins();
}

bool accessBase(Thread& thread, const Slot* arguments, Slot& result, const void* data) {
  Ref base = arguments[1].as<Ref>();
  if ((base == nullptr || !base->type().isArray()) && !mayAllUseUnsafe(thread)) return false;
  return static_cast<const Executable*>(data)->binding.shortcut(thread, arguments, result, nullptr);
}

bool accessAddress(Thread& thread, const Slot* arguments, Slot& result, const void* data) {
  const bool writes = static_cast<const Executable*>(data)->method->argumentSlots() > 4;
  const std::array<Slot, 5> withBase{arguments[0], Slot{}, arguments[1], Slot{}, writes ? arguments[3] : Slot{}};
  return accessBase(thread, withBase.data(), result, data);
}

/// The native of the JDK's internal Unsafe that `method` only calls, if that has a shortcut. Otherwise null.
const Executable* internalAccessFor(Thread& thread, const RuntimeMethod& method) {
  constexpr int kFirstJdkThatWarns = 23;
  if (Jdk::of(thread).version() >= kFirstJdkThatWarns) return nullptr;
  std::string name(method.name().text());
  if (name.starts_with("getObject")) name.replace(0, std::size("getObject") - 1, "getReference");
  if (name.starts_with("compareAndSwap")) name.replace(0, std::size("compareAndSwap") - 1, "compareAndSet");
  std::string descriptor(method.descriptor().text());
  if (descriptor.starts_with("(J")) descriptor = concat("(Ljava/lang/Object;", descriptor.substr(1));
  if (!descriptor.starts_with("(Ljava/lang/Object;J")) return nullptr;
  RuntimeMethod* internal = bootClass(thread, kInternalUnsafe).findMethod(name, descriptor);
  if (internal == nullptr || !internal->flags().isNative()) return nullptr;
  const Executable& code = executableOf(thread, *internal);
  return code.binding.shortcut != nullptr ? &code : nullptr;
}

}  // namespace

std::optional<Binding> findUnsafeCheck(Thread& thread, const RuntimeMethod& method) {
  if (!method.flags().isPublic()) return std::nullopt;
  if (method.owner->name == kReflectionFactory) return Binding{.forwarder = checkFactoryCall};
  if (method.owner->name != "sun/misc/Unsafe" || method.flags().isStatic()) return std::nullopt;
  if (method.name().text().ends_with("allocateMemory")) return Binding{allocateForCaller};
  const bool storesReference =
      method.descriptor().text().starts_with("(Ljava/lang/Object;JLjava/lang/Object;") && method.name() != "copyMemory";
  if (storesReference) return Binding{.forwarder = checkUnsafeCall<true>};
  Binding binding{.forwarder = checkUnsafeCall<false>, .data = internalAccessFor(thread, method)};
  if (binding.data != nullptr)
    binding.shortcut = method.descriptor().text().starts_with("(J") ? accessAddress : accessBase;
  return binding;
}

void addPublicUnsafePatches(NativeTable& natives) {
  natives.add("java/lang/reflect/AccessibleObject",
              {{"checkCanSetAccessible(Ljava/lang/Class;Ljava/lang/Class;Z)Z", patch<checkCanSetAccessible>}});
  natives.add("java/lang/invoke/MethodHandles$Lookup", {{"defineClass", patch<defineBesideLookupClass>}});
}

}  // namespace classload::vm
