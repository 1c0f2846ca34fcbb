#include "diagnose/check/needs.hpp"

#include <map>

#include "diagnose/check/need_rules.hpp"

namespace classload::vm {
namespace {

void sortDistinct(std::vector<std::string>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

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
      sortDistinct(finding.items);
      for (Use& use : finding.uses) sortDistinct(use.items);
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
    finding.items.push_back(item);
    if (user == nullptr) return;
    if (std::exchange(lastUsers_[&need], user) != user) {
      finding.uses.emplace_back(useOf(*user, offset)).place = inventory_.placeOf(mutator_, *user->owner);
    }
    finding.uses.back().items.push_back(std::move(item));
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
