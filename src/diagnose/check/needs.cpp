#include "diagnose/check/needs.hpp"

#include <map>

#include "diagnose/check/need_rules.hpp"

namespace classload::vm {
namespace {

class NeedSearch {
 public:
  NeedSearch(Mutator& mutator, Inventory& inventory) : mutator_(mutator), inventory_(inventory) {}

  void search(RuntimeMethod& method) {
    if (method.flags().isNative()) {
      note(kNativeMethods, nameOfMember(*method.owner, {method.name(), method.descriptor()}), nullptr, 0);
    }
    const ConstantPool& pool = method.owner->file.keepWhole().pool;
    forEachReference(method, [&](const Reference& reference) {
      if (!reference.isField() && !reference.isCall()) return;
      const Target target = tryResolveReference(mutator_, method, reference);
      const RuntimeClass* owner = target.method != nullptr ? target.method->owner : target.named;
      if (owner == nullptr || !owner->isJdkCode) return;
      const NameAndType member = pool.nameAndType(pool.second(reference.index));
      for (const Need* need : needsOf(owner->name, member)) {
        note(*need, nameOfMember(*owner, member), &method, reference.offset);
      }
    });
  }

  std::vector<Finding> findings() && {
    std::vector<Finding> all;
    for (auto& [key, finding] : found_) {
      std::ranges::sort(finding.items);
      finding.items.erase(std::unique(finding.items.begin(), finding.items.end()), finding.items.end());
      all.push_back(std::move(finding));
    }
    return all;
  }

 private:
  void note(const Need& need, std::string item, const RuntimeMethod* user, std::size_t offset) {
    const auto [entry, isNew] = found_.try_emplace({need.kind, need.subject});
    Finding& finding = entry->second;
    if (isNew) {
      finding = {.kind = need.kind,
                 .title = std::string(titleOf(need)),
                 .subject = std::string(need.subject),
                 .notes = {{"hint", std::string(need.hint)}}};
    }
    finding.items.push_back(std::move(item));
    if (user == nullptr || std::exchange(lastUsers_[&need], user) == user) return;
    Use& use = finding.uses.emplace_back(useOf(*user, offset));
    use.place = inventory_.placeOf(mutator_, *user->owner);
  }

  Mutator& mutator_;
  Inventory& inventory_;
  std::map<std::pair<FindingKind, std::string_view>, Finding> found_;
  std::map<const Need*, const RuntimeMethod*> lastUsers_;
};

}  // namespace

std::vector<Finding> findNeeds(Mutator& mutator, Inventory& inventory, std::span<RuntimeClass* const> types,
                               const Reachability* reachable) {
  NeedSearch needs(mutator, inventory);
  for (RuntimeClass* type : types) {
    if (type->isJdkCode) continue;
    const LocalScope scope(mutator);
    for (RuntimeMethod& method : type->methods) {
      if (reachable == nullptr || reachable->has(method)) needs.search(method);
    }
  }
  return std::move(needs).findings();
}

}  // namespace classload::vm
