#include "runtime/constants.hpp"

#include <unordered_map>

#include "base/publish_once.hpp"
#include "classfile/descriptor.hpp"
#include "link/engine.hpp"
#include "link/resolution.hpp"
#include "runtime/class_library.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {

/// The first outcome for each constant is the one that counts (JVMS 5.4.3).
struct ConstantCache {
  struct Outcome {
    Slot value{};
    std::shared_ptr<const JavaException::Parts> failure{};

    Slot get() const {
      if (failure) JavaException::raise(*failure);
      return value;
    }
  };

  const Outcome* find(std::uint16_t index) {
    const std::lock_guard guard(mutex);
    const auto found = outcomes.find(index);
    return found != outcomes.end() ? &found->second : nullptr;
  }

  std::pair<const Outcome&, bool> add(std::uint16_t index, Outcome outcome) {
    const std::lock_guard guard(mutex);
    const auto [entry, isFirst] = outcomes.emplace(index, std::move(outcome));
    return {entry->second, isFirst};
  }

  std::mutex mutex;
  std::unordered_map<std::uint16_t, Outcome> outcomes;
};

namespace {

Slot makeAndRetain(Thread& thread, RuntimeClass& user, std::uint16_t index) {
  const ConstantPool& pool = user.file.keepWhole().pool;
  const Tag tag = pool.tag(index);
  Slot value{};
  thread.recurse([&] { value = thread.world().get<ClassLibrary>().makeConstant(thread, user, index); });
  if (tag != Tag::Dynamic || isReference(pool.dynamic(index).descriptor[0])) user.space->retain(value.as<Ref>());
  return value;
}

Ref loadString(Thread& thread, RuntimeClass& user, std::uint16_t index) {
  return static_cast<Ref>(publishOnce(slotOfConstant(user, index), [&]() -> void* {
    return user.space->retain(internedString(thread, user.file.keepWhole().pool.string(index)));
  }));
}

Slot loadCached(Thread& thread, RuntimeClass& user, std::uint16_t index) {
  ConstantCache& cache = user.constants.getOrMake<ConstantCache>(
      [&]() -> ConstantCache& { return user.space->arena().make<ConstantCache>(); });
  if (const ConstantCache::Outcome* known = cache.find(index)) return known->get();
  try {
    return cache.add(index, {makeAndRetain(thread, user, index)}).first.get();
  } catch (const LinkageError& error) {
    const auto failure =
        std::make_shared<const JavaException::Parts>(thread.world().get<Engine>().detached(thread, error));
    const auto [outcome, isFirst] = cache.add(index, {.failure = failure});
    if (isFirst) throw;
    return outcome.get();
  }
}

}  // namespace

Slot loadConstant(Thread& thread, RuntimeClass& user, std::uint16_t index) {
  const ConstantPool& pool = user.file.keepWhole().pool;
  switch (pool.tag(index)) {
    case Tag::Integer:
    case Tag::Float: return {pool.bits32(index)};
    case Tag::Long:
    case Tag::Double: return {pool.bits64(index)};
    case Tag::String: return Slot::of(loadString(thread, user, index));
    case Tag::Class: return Slot::of(mirrorOf(thread, resolveClass(thread, user, index)));
    default: return loadCached(thread, user, index);
  }
}

}  // namespace classload::vm
