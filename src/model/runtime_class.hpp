#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>

#include "classfile/class_file.hpp"
#include "model/class_space.hpp"
#include "model/kept_file.hpp"
#include "model/value.hpp"
#include "verify/verifier.hpp"

namespace classload::vm {

struct ClassOrigin;
struct Package;

enum class LifeStage : std::uint8_t { Loaded, Linked, Initializing, Initialized, Failed };

/// What the collector must know of a class's instances. Subclasses inherit it.
/// The kinds from Mirror to Peered have a slot that Java cannot see: HeapObject::peer().
enum class ObjectKind : std::uint8_t {
  Plain,
  Mirror,        // java.lang.Class; the peer is a RuntimeClass, and is traced
  LoaderObject,  // java.lang.ClassLoader; the peer is its loader's ClassSpace or null, and is traced
  Peered,        // Thread, Module and MemberName; the peer is the class library's to use, and is not traced
  SoftReference,
  WeakReference,
  PhantomReference,
  PrimitiveArray,
  ReferenceArray,
};

struct RuntimeField {
  RuntimeClass* owner;
  const FieldInfo* info;
  /// From the start of an instance, or of `owner->statics`.
  std::uint32_t offset;
  /// The first letter of the descriptor, with 'L' for arrays too.
  char type;

  Symbol name() const { return info->name; }
  Symbol descriptor() const { return info->descriptor; }
  AccessFlags flags() const { return info->flags; }
  void* staticAddress() const;
};

struct RuntimeMethod {
  RuntimeClass* owner;
  const MethodInfo* info;
  /// How it runs; see runtime/executable.hpp.
  OpaquePointer executable;

  Symbol name() const { return info->name; }
  Symbol descriptor() const { return info->descriptor; }
  AccessFlags flags() const { return info->flags; }
  std::uint16_t argumentSlots() const { return info->argumentSlots; }
  bool isConstructor() const { return name() == "<init>"; }
  /// "int a.B.c(java.lang.String)", as HotSpot's messages have it.
  std::string describe() const;
};

/// A class, an interface, an array class or a primitive type. It lives in its space's arena.
/// All but the atomic members are fixed before another thread can see it.
struct RuntimeClass : KnownClass {
  ClassSpace* space = nullptr;
  ObjectKind kind = ObjectKind::Plain;
  std::atomic<LifeStage> stage{LifeStage::Loaded};
  /// The descriptor letter of a primitive type or void; 'L' for every other.
  char type = 'L';
  /// Of an array class: the bytes that one element takes.
  std::uint8_t elementSize = 0;
  std::uint32_t instanceSize = 0;
  /// The methods selected so far for this receiver class; see runtime/dispatch.hpp.
  OpaquePointer dispatch;
  /// The superclasses from Object down to this class itself. An interface or an array has Object and itself.
  std::span<RuntimeClass* const> lineage;
  /// Every superinterface, direct or not, those of superclasses too, each once.
  std::span<RuntimeClass* const> allInterfaces;
  /// Null unless this is an array class.
  RuntimeClass* component = nullptr;
  /// Where an instance's references are, inherited ones included. A Reference's referent is not among them.
  std::span<const std::uint32_t> referenceOffsets;

  /// Internal: "a/B", "[La/B;" or "int". A hidden class has "a/B+0x...", while its file has "a/B".
  std::string_view name;
  AccessFlags flags;
  bool isHidden = false;
  /// Whether the class belongs to the class library, or was generated on the library's behalf, as a lambda's class is.
  /// All other classes are *guest* code.
  bool isJdkCode = false;
  /// Null for Object and primitive types; Object for interfaces and arrays.
  RuntimeClass* superclass = nullptr;
  std::span<RuntimeClass* const> interfaces;
  /// In the order of the class file.
  std::span<RuntimeField> fields;
  std::span<RuntimeMethod> methods;
  /// See model/member_order.hpp.
  std::span<const std::uint16_t> fieldOrder, methodOrder;
  /// The static fields' values, with the references first.
  std::span<std::byte> statics;
  std::uint16_t staticReferenceCount = 0;
  /// The length of the longest chain of supertypes, with this class.
  std::uint16_t hierarchyDepth = 0;

  Package* package = nullptr;
  const ClassOrigin* origin = nullptr;
  KeptFile file;
  /// Resolved constants, remembered failures and the nest host; see link/link_state.hpp.
  OpaquePointer linkState;
  /// The values of loadable constants; see runtime/constants.cpp.
  OpaquePointer constants;
  std::atomic<RuntimeClass*> arrayClass{nullptr};
  /// The class's java.lang.Class object. Null until runtime/mirrors.hpp creates it.
  std::atomic<Ref> mirror{nullptr};

  Loader& loader() const { return space->loader(); }
  bool isInterface() const { return flags.isInterface(); }
  bool isArray() const { return component != nullptr; }
  bool isPrimitive() const { return type != 'L'; }
  bool needsVerification() const { return !isJdkCode; }
  /// Whether annotations such as @Hidden and @CallerSensitive count.
  bool mayUseVmAnnotations() const { return isJdkCode; }
  bool isInitialized() const { return stage.load(std::memory_order_acquire) == LifeStage::Initialized; }

  /// As Class.getName() has it, in UTF-8.
  std::string binaryName() const;
  /// "La/B;", "[I" or "I".
  std::string descriptor() const;

  /// Members that this class itself declares, or null. An empty descriptor matches any.
  RuntimeField* findField(std::string_view fieldName, std::string_view fieldDescriptor = {}) const;
  RuntimeMethod* findMethod(std::string_view methodName, std::string_view methodDescriptor = {}) const;

  /// Whether `other` is this class or one of its superclasses.
  bool isSubclassOf(const RuntimeClass& other) const {
    const std::size_t depth = other.lineage.size() - 1;
    return depth < lineage.size() && lineage[depth] == &other;
  }
  /// The rule of checkcast (JVMS 6.5).
  bool isSubtypeOf(const RuntimeClass& other) const { return isSubclassOf(other) || isIndirectSubtypeOf(other); }

 private:
  bool isIndirectSubtypeOf(const RuntimeClass& other) const;
};

inline void* RuntimeField::staticAddress() const { return owner->statics.data() + offset; }

}  // namespace classload::vm
