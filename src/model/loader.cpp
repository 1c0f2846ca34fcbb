#include "model/loader.hpp"

#include "model/object.hpp"

namespace classload::vm {

Loader::Loader(SymbolTable& symbols, std::uint64_t id, LoaderKind kind, std::string name, Loader* parent)
    : id_(id), kind_(kind), name_(std::move(name)), parent_(parent), space_(symbols, *this, isBuiltIn()) {
  if (parent != nullptr) space_.dependOn(parent->space());
}

Ref Loader::adoptObject(Ref candidate) {
  const std::lock_guard guard(objectMutex_);
  if (Ref adopted = object()) return adopted;
  candidate->setPeer(&space_);
  object_.store(space_.retain(candidate), std::memory_order_release);
  return candidate;
}

}  // namespace classload::vm
