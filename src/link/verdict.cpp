#include "link/verdict.hpp"

#include <algorithm>

#include "loader/class_access.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

/// The search among the classes met takes quadratic time, so a verdict that rests on more than these is not kept.
constexpr std::size_t kMostClassesMet = 2048;

/// The kind of a fact, in its two lowest bits. The rest is a place among the classes met, or the serial of a file.
enum class FactKind : std::uint8_t { MetBefore, InSamePackage, InOtherPackage };

std::uint64_t factOf(FactKind kind, std::uint64_t number) { return number << 2U | static_cast<std::uint64_t>(kind); }

}  // namespace

const RuntimeClass& loadForVerifier(Mutator& mutator, const RuntimeClass& type, std::string_view name) {
  return type.name == name ? type : loadClass(mutator, type.loader(), name, &type);
}

HierarchyFacts::HierarchyFacts(const RuntimeClass& current) : current_(current) {
  constexpr std::size_t kUsualCount = 64;
  constexpr std::size_t kUsualBytesOfNames = 1024;
  met_.reserve(kUsualCount);
  facts_.reserve(2 * kUsualCount);
  loads_.reserve(kUsualBytesOfNames);
  meet(current);
}

void HierarchyFacts::addLoaded(const RuntimeClass& loaded) {
  loads_.append(loaded.name).push_back('\0');
  meet(loaded);
}

// A chain of facts ends at Object, which only its own file can be, or at a class that was met before.
void HierarchyFacts::meet(const RuntimeClass& type) {
  if (met_.size() > kMostClassesMet) return markIncomplete();
  for (const RuntimeClass* each = &type; each != nullptr; each = each->superclass) {
    if (const auto earlier = std::find(met_.begin(), met_.end(), each); earlier != met_.end()) {
      return facts_.push_back(factOf(FactKind::MetBefore, earlier - met_.begin()));
    }
    met_.push_back(each);
    facts_.push_back(factOf(inSameRuntimePackage(*each, current_) ? FactKind::InSamePackage : FactKind::InOtherPackage,
                            each->file.shared().serial()));
  }
}

Verdict::Verdict(const HierarchyFacts& facts) : facts_(facts.facts_), loads_(facts.loads_), memory_(facts_, loads_) {}

void Verdict::remember(const HierarchyFacts& facts) {
  if (facts.isComplete_)
    facts.current_.file.shared().setVerdict(std::allocate_shared<Verdict>(PoolAllocator<Verdict>(), facts));
}

bool Verdict::holdsFor(Mutator& mutator, const RuntimeClass& type) {
  const auto verdict = std::static_pointer_cast<const Verdict>(type.file.shared().verdict());
  if (!verdict) return false;
  HierarchyFacts found(type);
  std::size_t checked = 0;
  const auto agreesSoFar = [&] {
    if (found.facts_.size() > verdict->facts_.size()) return false;
    const std::span<const std::uint64_t> fresh = std::span(found.facts_).subspan(checked);
    const std::span<const std::uint64_t> expected = verdict->facts_.subspan(checked, fresh.size());
    checked = found.facts_.size();
    return std::ranges::equal(fresh, expected);
  };
  for (std::span<const char> rest = verdict->loads_; !rest.empty();) {
    const std::string_view name = rest.data();
    rest = rest.subspan(name.size() + 1);
    if (!agreesSoFar()) return false;
    found.meet(loadForVerifier(mutator, type, name));
  }
  return agreesSoFar() && checked == verdict->facts_.size();
}

}  // namespace classload::vm
