#include "jdk/plugins/leftovers/belongings.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"
#include "loader/loaders.hpp"
#include "model/inheritance.hpp"
#include "model/plugin_state.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/stopped_code.hpp"

namespace classload::vm {
namespace {

/// Objects that lead to the work of everyone who uses them. Having one does not make that work one's own.
constexpr std::string_view kServices[] = {
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/Module",
    "java/lang/Thread",
    "java/lang/ThreadGroup",
    "java/lang/ref/ReferenceQueue",
    "java/util/TaskQueue",
    "java/util/concurrent/AbstractExecutorService",
    "java/util/concurrent/CompletableFuture$Completion",
    "java/util/logging/Logger",
    "javax/management/MBeanServer",
    "javax/management/NotificationBroadcasterSupport$ListenerInfo",
    "jdk/internal/ref/Cleaner",
    "jdk/internal/ref/PhantomCleanable",
    "sun/management/NotificationEmitterSupport$ListenerInfo",
};

/// Generated proxies only forward to their handler, so they count as the JDK's.
bool isLibraryClass(const RuntimeClass& type) {
  if (type.isArray() || !isGuestClass(type)) return false;
  return type.superclass == nullptr || type.superclass->name != "java/lang/reflect/Proxy";
}

void forEachFinalReference(Ref object, FunctionRef<void(Ref)> visit) {
  for (const RuntimeClass* type : object->type().lineage) {
    for (const RuntimeField& field : type->fields) {
      if (field.type == 'L' && field.flags().isFinal() && !field.flags().isStatic()) {
        visit(object->load<Ref>(field.offset));
      }
    }
  }
}

}  // namespace

Belongings::Belongings(Thread& thread, const Loader& root, PluginState& plugin)
    : thread_(thread),
      root_(root),
      plugin_(plugin),
      threadLocalClass_(thread.world().get<Loaders>().bootstrap().findLoaded("java/lang/ThreadLocal")) {
  for (Loader* loader : thread.world().get<Loaders>().all(thread)) {
    const Side user = ownerOf(*loader);
    for (const RuntimeClass* type : loader->space().classes()) {
      for (std::size_t index = 0; index < type->staticReferenceCount; ++index) {
        noteUse(loadValue<Ref>(&type->statics[index * sizeof(Ref)]), user);
      }
    }
  }
}

void Belongings::noteUse(Ref object, Side user) {
  if (object == nullptr) return;
  Side& known = users_.try_emplace(thread_.keep(object), user).first->second;
  known = std::max(known, user);
}

void Belongings::noteFieldsOf(Ref object) {
  const RuntimeClass& type = object->type();
  if (!isGuestClass(type) || threadLocalClass_ == nullptr) return;
  for (const std::uint32_t offset : type.referenceOffsets) {
    Ref value = object->load<Ref>(offset);
    if (value != nullptr && value->type().isSubclassOf(*threadLocalClass_)) noteUse(value, ownerOf(type.loader()));
  }
}

Side Belongings::ownerOf(const Loader& loader) const {
  if (loader.plugin() == &plugin_) return Side::Plugin;
  return loader.isBuiltIn() || root_.isAtOrBelow(loader) ? Side::Shared : Side::Neighbour;
}

Side Belongings::ownerOf(Ref object) const {
  if (object == nullptr) return Side::Shared;
  const RuntimeClass& type = object->type();
  const Side owner = ownerOf(type.loader());
  if (type.kind == ObjectKind::Mirror && object->peer<void>() != nullptr) return ownerOf(classOf(object).loader());
  if (type.kind == ObjectKind::LoaderObject && object->peer<void>() != nullptr && owner != Side::Plugin) {
    return ownerOf(object->peer<ClassSpace>()->loader());
  }
  return owner;
}

bool Belongings::isMadeByPlugin(Ref object) const {
  const std::lock_guard guard(plugin_.jdkObjectsMutex);
  const auto found = plugin_.jdkObjects.find(object);
  return found != plugin_.jdkObjects.end() && found->second == object->hashWord();
}

Side Belongings::userOf(Ref object) const {
  const auto found = users_.find(object);
  return found == users_.end() ? Side::Shared : found->second;
}

bool Belongings::isUsedByOthers(Ref object) const { return users_.contains(object) && userOf(object) != Side::Plugin; }

bool Belongings::isService(const RuntimeClass& type) const {
  const auto [known, isNew] = services_.try_emplace(&type);
  if (isNew) known->second = std::ranges::any_of(kServices, [&](auto name) { return inheritsFromJdk(type, name); });
  return known->second;
}

void Belongings::search(Ref start, FunctionRef<bool(Ref)> enters) {
  std::vector<Ref> pending;
  std::unordered_set<Ref> seen;
  const auto add = [&](Ref object) {
    if (object == nullptr || object->type().kind == ObjectKind::PrimitiveArray) return;
    if (object->type().name != "java/lang/String" && seen.insert(object).second) pending.push_back(object);
  };
  for (add(start); !pending.empty();) {
    Ref object = pending.back();
    pending.pop_back();
    if (!enters(object)) continue;
    for (const std::uint32_t offset : object->type().referenceOffsets) add(object->load<Ref>(offset));
    if (!object->type().isArray()) continue;
    for (std::size_t index = object->length(); index-- > 0;) add(object->element<Ref>(index));
  }
}

Ref Belongings::ownIn(Ref object) const {
  return isOwn(object) || !isUsedByOthers(object) ? ownInShared(object) : nullptr;
}

Ref Belongings::ownInShared(Ref object) const {
  Ref own = nullptr;
  bool hasNeighbours = false;
  const auto isShared = [&](Ref each) {
    const Side owner = ownerOf(each);
    if (owner == Side::Plugin && own == nullptr) own = each;
    hasNeighbours |= owner == Side::Neighbour;
    return owner == Side::Shared;
  };
  search(object, [&](Ref each) {
    if (hasNeighbours || !isShared(each) || isService(each->type())) return false;
    if (each != object && isUsedByOthers(each)) return false;
    if (!isLibraryClass(each->type())) return true;
    // What a shared library does with its objects is unknown. Only a wrapper, such as a lambda, is tied to the plug-in.
    forEachFinalReference(each, isShared);
    return false;
  });
  return hasNeighbours ? nullptr : thread_.keep(own);
}

std::vector<Ref> Belongings::elementsOf(Ref collection, std::string_view typeName) const {
  std::vector<Ref> elements;
  search(collection, [&](Ref each) {
    const RuntimeClass& type = each->type();
    if (!inheritsFromJdk(type, typeName)) return !isService(type) && (type.isArray() || !isGuestClass(type));
    elements.push_back(thread_.keep(each));
    return false;
  });
  return elements;
}

std::string describeOwn(Ref object) {
  const RuntimeClass& type = object->type();
  if (type.kind == ObjectKind::Mirror) return concat("the class ", classOf(object).binaryName());
  return type.kind == ObjectKind::LoaderObject ? "its loader" : type.binaryName();
}

}  // namespace classload::vm
