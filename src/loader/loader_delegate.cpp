#include "loader/loader_delegate.hpp"

#include "loader/tables.hpp"

namespace classload::vm {

Loader::Loader(World& world, std::uint64_t id, LoaderKind kind, std::string name, Loader* parent,
               std::unique_ptr<LoaderDelegate> delegate)
    : id_(id),
      kind_(kind),
      name_(std::move(name)),
      parent_(parent),
      space_(world.symbols, *this, isBuiltIn()),
      delegate_(std::move(delegate)),
      tables_(std::make_unique<Tables>(world, *this)) {
  if (parent != nullptr) space_.dependOn(parent->space());
}

Loader::~Loader() = default;

RuntimeClass* Loader::findLoaded(std::string_view name) const { return tables_->classes.find(name); }

Ref Loader::adoptObject(Ref candidate) {
  const std::lock_guard guard(tables_->mutex);
  if (Ref adopted = object()) return adopted;
  candidate->setPeer(&space_);
  object_.store(space_.retain(candidate), std::memory_order_release);
  return candidate;
}

}  // namespace classload::vm
