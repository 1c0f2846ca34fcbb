#include "diagnose/check/reachability.hpp"

#include "link/initialization.hpp"

namespace classload::vm {
namespace {

template <class Visit>
void forEachSupertype(const RuntimeClass& type, const Visit& visit) {
  for (const auto& group : {type.lineage, type.allInterfaces}) {
    for (RuntimeClass* supertype : group) visit(*supertype);
  }
}

}  // namespace

Reachability::Reachability(Mutator& mutator, const std::vector<RuntimeClass*>& entries) : mutator_(mutator) {
  for (RuntimeClass* entry : entries) {
    initialize(*entry);
    instantiate(*entry);
    for (RuntimeMethod& method : entry->methods) reach(method);
  }
  while (!toFollow_.empty()) {
    RuntimeMethod* next = toFollow_.back();
    toFollow_.pop_back();
    follow(*next);
    if (toFollow_.empty()) reachOverriders();
  }
}

bool Reachability::mayBeCalled(const RuntimeMethod& method) const {
  return method.owner->isJdkCode || called_.contains({method.name(), method.descriptor()});
}

void Reachability::reachClass(RuntimeClass& type) {
  if (classes_.insert(&type).second && isLinkableGuest(mutator_, type)) linkable_.insert(&type);
}

void Reachability::reach(RuntimeMethod& method) {
  reachClass(*method.owner);
  if (linkable_.contains(method.owner) && methods_.insert(&method).second) toFollow_.push_back(&method);
}

void Reachability::initialize(RuntimeClass& type) {
  if (!initialized_.insert(&type).second) return;
  reachClass(type);
  forEachSupertype(type, [&](RuntimeClass& each) {
    if (each.isInterface() && &each != &type && (type.isInterface() || !isInitializedWithSubclasses(each))) return;
    if (RuntimeMethod* initializer = each.findMethod("<clinit>")) reach(*initializer);
  });
}

void Reachability::instantiate(RuntimeClass& type) {
  if (type.isJdkCode || !instantiated_.insert(&type).second) return;
  forEachSupertype(type, [&](RuntimeClass& owner) {
    if (owner.isJdkCode) return;
    for (RuntimeMethod& method : owner.methods) {
      if (method.flags().has(acc::kStatic | acc::kPrivate) || method.isConstructor()) continue;
      bool isCallback = false;
      forEachSupertype(type, [&](const RuntimeClass& other) {
        isCallback |= other.isJdkCode && other.findMethod(method.name(), method.descriptor()) != nullptr;
      });
      if (isCallback) {
        reach(method);
      } else {
        uncalled_.insert(&method);
      }
    }
  });
}

void Reachability::follow(RuntimeMethod& method) {
  forEachReference(method, [&](const Reference& reference) {
    const Target target = tryResolveReference(mutator_, method, reference);
    if (target.initialized != nullptr) initialize(*target.initialized);
    if (target.named != nullptr && reference.opcode == Opcode::New) instantiate(*target.named);
    if (target.method == nullptr) return;
    reach(*target.method);
    if (reference.isVirtual()) called_.emplace(target.method->name(), target.method->descriptor());
  });
}

void Reachability::reachOverriders() {
  std::erase_if(uncalled_, [&](RuntimeMethod* method) {
    if (mayBeCalled(*method)) reach(*method);
    return mayBeCalled(*method);
  });
}

}  // namespace classload::vm
