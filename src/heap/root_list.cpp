#include "heap/root_list.hpp"

namespace classload::vm {

GlobalRoot::GlobalRoot(Mutator& mutator, Ref object, const char* name)
    : list_(mutator.world().get<Heap>().globalRoots_), object_(object), name_(name) {
  list_->add(*this);
}

GlobalRoot::~GlobalRoot() { list_->remove(*this); }

bool GlobalRoot::belongsTo(const Heap& heap) const { return list_ == heap.globalRoots_; }

void RootList::add(GlobalRoot& root) {
  const std::lock_guard guard(mutex_);
  root.next_ = first_;
  if (first_ != nullptr) first_->previous_ = &root;
  first_ = &root;
}

void RootList::remove(GlobalRoot& root) {
  const std::lock_guard guard(mutex_);
  (root.previous_ != nullptr ? root.previous_->next_ : first_) = root.next_;
  if (root.next_ != nullptr) root.next_->previous_ = root.previous_;
}

void RootList::trace(Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  for (const GlobalRoot* root = first_; root != nullptr; root = root->next_) {
    if (tracer.wantsNames()) tracer.nameRoots(root->name_);
    tracer.mark(root->object_);
  }
}

}  // namespace classload::vm
