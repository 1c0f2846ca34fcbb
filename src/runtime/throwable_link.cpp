#include "runtime/throwable_link.hpp"

#include "heap/root_list.hpp"

namespace classload::vm {

/// The deleter of a null pointer, which is there to own the link. It is not in an unnamed namespace, so that the copy
/// of this code in a shared component recognizes the core's.
struct LinkOwner {
  std::unique_ptr<const ThrowableLink> link;

  void operator()(const void* /*null*/) const {}
};

ThrowableLink::ThrowableLink(Thread& thread, Ref throwable, Kind kind)
    : root_(thread, throwable, "an exception on its way through C++"),
      threadRegistry_(thread.world().get<Threads>().threadRegistry()) {
  if (kind != Kind::InFlight) RootList::loosen(root_);
}

std::shared_ptr<const void> ThrowableLink::make(Thread& thread, Ref throwable, Kind kind) {
  if (kind != Kind::ForTheHost) return std::make_shared<const ThrowableLink>(thread, throwable, kind);
  return {nullptr, LinkOwner{std::make_unique<const ThrowableLink>(thread, throwable, kind)}};
}

const ThrowableLink* ThrowableLink::of(const JavaException& error) {
  const std::shared_ptr<const void>& original = error.parts().original;
  if (const auto* owner = std::get_deleter<LinkOwner>(original)) return owner->link.get();
  return static_cast<const ThrowableLink*>(original.get());
}

Ref ThrowableLink::object(Thread& thread) const {
  return root_.belongsTo(thread.world().get<Heap>()) ? thread.keep(root_.get()) : nullptr;
}

}  // namespace classload::vm
