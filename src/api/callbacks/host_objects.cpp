#include "api/callbacks/host_objects.hpp"

#include <algorithm>

#include "api/access.hpp"
#include "api/runtime_parts.hpp"
#include "base/errors.hpp"
#include "base/publish_once.hpp"
#include "classfile/class_writer.hpp"
#include "heap/lent_memory_use.hpp"
#include "link/initialization.hpp"
#include "loader/definition.hpp"
#include "loader/loading.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {

struct HostObjects::Functions {
  Ref holder;
  const RuntimeClass* objectClass;
  /// In the order of that class's methods.
  std::vector<Implementation> implementations;
};

namespace {

/// What one object's functions take outside the heap, roughly. It brings collections on.
constexpr std::size_t kBytesForEachFunction = 512;

/// The data of a generated method's binding.
struct HostMethodSlot {
  const RuntimeClass* holderClass;
  std::uint32_t holderOffset;
  std::uint32_t pointerOffset;
  std::size_t index;
};

Slot runImplementation(Thread& thread, const Executable& self, Slot* arguments) {
  const auto& slot = *static_cast<const HostMethodSlot*>(self.binding.data);
  Ref holder = thread.keep(arguments[0].as<Ref>()->load<Ref>(slot.holderOffset));
  const bool isHolder = holder != nullptr && &holder->type() == slot.holderClass;
  const auto* functions = isHolder ? holder->load<const HostObjects::Functions*>(slot.pointerOffset) : nullptr;
  if (functions == nullptr || functions->objectClass != self.method->owner) {
    throwJava("java.lang.IllegalStateException", "the host did not make this object, so it has no functions");
  }
  return functions->implementations[slot.index].function.call(thread, arguments);
}

/// In the package of `supertype`, so that it can override all its methods, unless that package is the JDK's.
RuntimeClass& defineImplementer(Thread& thread, RuntimeClass& supertype,
                                const std::vector<Implementation>& implementations) {
  const std::string_view superName = supertype.name;
  const std::string name =
      concat(supertype.isJdkCode ? superName.substr(superName.rfind('/') + 1) : superName, "$$Host");
  ClassWriter out(name, supertype.isInterface() ? "java/lang/Object" : superName,
                  acc::kPublic | acc::kFinal | acc::kSuper | acc::kSynthetic);
  if (supertype.isInterface()) out.addInterface(superName);
  out.addField(acc::kPrivate | acc::kFinal | acc::kTransient | acc::kSynthetic, "functions", "Ljava/lang/Object;");
  for (const Implementation& each : implementations) {
    out.addMethod(acc::kPublic | acc::kNative | (each.method->flags().bits & acc::kVarargs), each.method->name(),
                  each.method->descriptor());
  }
  return defineClass(thread, contextLoaderFor(thread, supertype.loader()),
                     {.name = name, .bytes = out.finish(), .visibility = Visibility::HiddenStrong});
}

/// The mirrors of the classes whose loaders give the functions' generic types their meaning; null if there is none.
Ref usersOf(Thread& thread, const std::vector<Implementation>& implementations) {
  std::vector<const RuntimeClass*> users;
  for (const Implementation& each : implementations) addUsers(each.function.types(), users);
  if (users.empty()) return nullptr;
  Ref mirrors = thread.newArray(arrayClassOf(thread, bootClass(thread, "java/lang/Object")),
                                static_cast<std::int32_t>(users.size()));
  for (std::size_t index = 0; index < users.size(); ++index) {
    storeElement(mirrors, index, mirrorOf(thread, const_cast<RuntimeClass&>(*users[index])));
  }
  return mirrors;
}

}  // namespace

HostObjects::HostObjects() = default;
HostObjects::~HostObjects() = default;

HostObjects& HostObjects::of(const Mutator& mutator) { return RuntimeParts::of(mutator).hostObjects(); }

RuntimeClass& HostObjects::holderClass(Thread& thread) {
  return *publishOnce(holderClass_, [&] {
    // As part of java.base, it is closed to reflection.
    constexpr std::string_view kName = "java/lang/HostFunctions";
    ClassWriter out(kName, "java/lang/Object", acc::kFinal | acc::kSuper);
    out.addField(acc::kPrivate | acc::kFinal, "pointer", "J");
    out.addField(acc::kPrivate | acc::kFinal, "users", "Ljava/lang/Object;");
    return &defineClass(
        thread, thread.world().get<Loaders>().bootstrap(),
        {.name = kName, .bytes = out.finish(), .visibility = Visibility::HiddenStrong, .isJdkCode = true});
  });
}

RuntimeClass& HostObjects::classFor(Thread& thread, RuntimeClass& supertype,
                                    const std::vector<Implementation>& implementations) {
  Shape shape{&supertype, {}};
  for (const Implementation& each : implementations) shape.second.push_back(each.method);
  {
    const std::lock_guard guard(mutex_);
    if (const auto known = classes_.find(shape); known != classes_.end()) return *known->second;
  }
  const RuntimeClass& holder = holderClass(thread);
  RuntimeClass& made = defineImplementer(thread, supertype, implementations);
  for (std::size_t index = 0; index < made.methods.size(); ++index) {
    const HostMethodSlot slot{&holder, made.fields[0].offset, holder.fields[0].offset, index};
    bindMethod(made.methods[index],
               {.function = runImplementation, .data = &made.space->arena().make<HostMethodSlot>(slot)});
  }
  const std::lock_guard guard(mutex_);
  return *classes_.try_emplace(std::move(shape), &made).first->second;
}

Ref HostObjects::make(Thread& thread, RuntimeClass& supertype, std::vector<Implementation> implementations) {
  thread.world().get<Heap>().addPressure(thread, kBytesForEachFunction * implementations.size());
  RuntimeClass& type = classFor(thread, supertype, implementations);
  initializeClass(thread, type, "the host");
  RuntimeClass& holderType = holderClass(thread);
  Ref holder = thread.newObject(holderType);
  storeField(holder, holderType.fields[1].offset, usersOf(thread, implementations));
  Ref object = thread.newObject(type);
  storeField(object, type.fields[0].offset, holder);

  auto functions = std::make_unique<Functions>(Functions{holder, &type, std::move(implementations)});
  const std::lock_guard guard(mutex_);
  storeField(holder, holderType.fields[0].offset, static_cast<void*>(living_.emplace_back(std::move(functions)).get()));
  return object;
}

void HostObjects::traceRoots(Tracer& /*tracer*/) {
  const std::lock_guard guard(mutex_);
  dead_.reserve(dead_.size() + living_.size());  // dropUnreached() must not run out of memory
}

void HostObjects::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  std::erase_if(classes_, [&](const auto& entry) { return !tracer.isLive(*entry.second->space); });
  for (std::unique_ptr<Functions>& functions : living_) {
    if (!tracer.isLive(functions->holder)) dead_.push_back(std::move(functions));
  }
  std::erase(living_, nullptr);
}

void HostObjects::afterCollection(Mutator& mutator) {
  if (LentMemoryUse::isOnThisThread()) return;
  std::vector<std::unique_ptr<Functions>> dead;
  {
    const std::lock_guard guard(mutex_);
    dead.swap(dead_);
  }
  if (dead.empty()) return;
  dropped_ += dead.size();
  outside(mutator, [&] { dead.clear(); });
}

}  // namespace classload::vm
