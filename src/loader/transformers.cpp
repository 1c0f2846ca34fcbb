#include "loader/transformers.hpp"

#include <classload/errors.hpp>

#include "classfile/declared_name.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/modules.hpp"
#include "loader/tables.hpp"

namespace classload::vm {

std::optional<std::string> nameOf(const PendingClass& pending) {
  if (pending.name) return std::string(*pending.name);
  try {
    return declaredNameOf(pending.file, {});
  } catch (const LinkageError&) {
    return std::nullopt;  // a transformer may yet make a class file of it, as by decrypting
  }
}

Module& moduleFor(const PendingClass& pending, std::string_view name) {
  // The packages of a layer's module, or of a proxy's, are known before their first class.
  const Package* known = tablesOf(pending.loader).packages.find(packageOf(name));
  return known != nullptr ? moduleOf(*known) : moduleForNewPackage(pending.loader, packageOf(name));
}

void Transformers::add(Step step) {
  auto added = std::make_unique<const Step>(std::move(step));
  const std::lock_guard guard(mutex_);
  steps_.push_back(std::move(added));
  count_.store(steps_.size(), std::memory_order_release);
}

const Transformers::Step& Transformers::at(std::size_t index) const {
  const std::lock_guard guard(mutex_);
  return *steps_[index];
}

bool Transformers::apply(Mutator& mutator, PendingClass& pending) const {
  bool isReplaced = false;
  const std::size_t count = count_.load(std::memory_order_acquire);
  for (std::size_t index = 0; index < count; ++index) {
    const LocalScope scope(mutator);
    std::optional<Bytes> result;
    mutator.recurse([&] { result = at(index)(mutator, pending); });
    if (!result) continue;
    const SafeRegion safe(mutator);  // the old file may be the host's memory
    pending.file = std::move(*result);
    isReplaced = true;
  }
  return isReplaced;
}

}  // namespace classload::vm
