#include "link/linking.hpp"

#include "link/engine.hpp"
#include "link/link_state.hpp"
#include "link/member_constraints.hpp"
#include "link/verification.hpp"
#include "loader/error_facts.hpp"
#include "loader/events.hpp"

namespace classload::vm {
namespace {

bool isLinked(const RuntimeClass& type) { return type.stage.load(std::memory_order_acquire) != LifeStage::Loaded; }

void storePrimitiveConstants(const RuntimeClass& type, const ConstantPool& pool) {
  for (const RuntimeField& field : type.fields) {
    const std::uint16_t index = field.info->constantValue;
    if (index == 0 || field.type == 'L') continue;
    storeSlot(field.staticAddress(), field.type,
              {sizeOfType(field.type) == 8 ? pool.bits64(index) : pool.bits32(index)});
  }
}

/// JVMS 5.4.2. False if another thread has done it.
bool prepare(RuntimeClass& type, const ClassFile& file) {
  const std::lock_guard guard(linkStateOf(type).lock);
  if (isLinked(type)) return false;
  storePrimitiveConstants(type, file.pool);
  type.stage.store(LifeStage::Linked, std::memory_order_release);
  return true;
}

enum class Purpose : bool { Use, Ahead };

// Verification takes no lock: it calls loaders, and two threads that do it at once come to the same verdict.
// As on HotSpot, a class that fails stays loaded, and fails again at the next attempt.
void linkFor(Purpose purpose, Mutator& mutator, RuntimeClass& type) {
  if (isLinked(type)) return;
  mutator.recurse([&] {
    if (type.superclass != nullptr) linkFor(purpose, mutator, *type.superclass);
    for (RuntimeClass* direct : type.interfaces) linkFor(purpose, mutator, *direct);
    if (isLinked(type)) return;
    const std::shared_ptr<const ClassFile> file = type.file.borrow();
    try {
      verifyIfNeeded(mutator, type, *file);
      constrainOverrides(mutator, type);
    } catch (const LinkageError& error) {
      rethrowBlaming(error, type.name);
    }
    if (prepare(type, *file)) announce(mutator, EventKind::Linked, type);
    if (purpose == Purpose::Ahead) type.file.putAway();
  });
}

}  // namespace

void linkClass(Mutator& mutator, RuntimeClass& type) { linkFor(Purpose::Use, mutator, type); }

void linkAheadOfUse(Mutator& mutator, RuntimeClass& type) { linkFor(Purpose::Ahead, mutator, type); }

void prepareStringConstants(Mutator& mutator, RuntimeClass& type) {
  const LocalScope scope(mutator);
  std::vector<std::pair<const RuntimeField*, Ref>> constants;
  for (const RuntimeField& field : type.fields) {
    if (field.info->constantValue == 0 || field.type != 'L') continue;
    const std::string_view text = type.file.keepWhole().pool.string(field.info->constantValue);
    constants.emplace_back(&field, mutator.keep(mutator.world().get<Engine>().internedString(mutator, text)));
  }
  LinkState& state = linkStateOf(type);
  const std::lock_guard guard(state.lock);
  if (std::exchange(state.hasStringConstants, true)) return;
  for (const auto& [field, string] : constants) storeValue(field->staticAddress(), string);
}

}  // namespace classload::vm
