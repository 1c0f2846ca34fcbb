#include "heap/root_list.hpp"

#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

/// The host may hold a list that a plug-in fills, so a handle does not make an object the host's own. It does for an
/// object that cannot come to hold more.
Claim claimOfHostOn(Ref object) {
  if (object == nullptr) return Claim::Usual;
  const RuntimeClass& type = object->type();
  return type.kind == ObjectKind::PrimitiveArray || type.name == "java/lang/String" ? Claim::Usual : Claim::Fallback;
}

}  // namespace

GlobalRoot::GlobalRoot(Mutator& mutator, Ref object, const char* name)
    : list_(mutator.world().get<Heap>().globalRoots_), object_(object), name_(name) {
  if (mutator.world().get<Heap>().hasPlugins_.load(std::memory_order_relaxed)) {
    if (PluginState* plugin = mutator.owningPlugin()) giver_ = plugin->weak_from_this();
  }
  list_->add(*this);
}

GlobalRoot::~GlobalRoot() { list_->remove(*this); }

bool GlobalRoot::belongsTo(const Heap& heap) const { return list_ == heap.globalRoots_; }

void RootList::link(GlobalRoot& root, GlobalRoot*& first) {
  root.previous_ = nullptr;
  root.next_ = first;
  if (first != nullptr) first->previous_ = &root;
  first = &root;
}

void RootList::unlink(GlobalRoot& root) {
  GlobalRoot*& first = first_ == &root ? first_ : firstLoose_;
  (root.previous_ != nullptr ? root.previous_->next_ : first) = root.next_;
  if (root.next_ != nullptr) root.next_->previous_ = root.previous_;
}

void RootList::add(GlobalRoot& root) {
  const std::lock_guard guard(mutex_);
  link(root, first_);
}

void RootList::remove(GlobalRoot& root) {
  if (madeIn_.isInherited()) return;  // the mutex may be taken for good, and a forked child never traces this list
  const std::lock_guard guard(mutex_);
  unlink(root);
}

void RootList::loosen(GlobalRoot& root) {
  RootList& list = *root.list_;
  const std::lock_guard guard(list.mutex_);
  list.unlink(root);
  link(root, list.firstLoose_);
}

void RootList::forEachUnreachedLoose(const Tracer& tracer, FunctionRef<void(Ref)> visit) {
  const std::lock_guard guard(mutex_);
  for (const GlobalRoot* root = firstLoose_; root != nullptr; root = root->next_) {
    if (root->object_ != nullptr && !tracer.isLive(root->object_)) visit(root->object_);
  }
}

void RootList::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  for (GlobalRoot* root = firstLoose_; root != nullptr; root = root->next_) {
    if (root->object_ != nullptr && !tracer.isLive(root->object_)) root->object_ = nullptr;
  }
}

void RootList::trace(Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  for (const GlobalRoot* root = first_; root != nullptr; root = root->next_) {
    if (tracer.wantsNames()) tracer.nameRoots(root->name_);
    if (tracer.countsPlugins()) {
      const PluginState* giver = root->giver_.lock().get();  // the collection keeps every plug-in
      tracer.chargeRootsTo(giver, giver != nullptr ? Claim::Usual : claimOfHostOn(root->object_));
    }
    tracer.mark(root->object_);
  }
  tracer.chargeRootsTo(nullptr);
}

}  // namespace classload::vm
