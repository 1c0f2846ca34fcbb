// Which classes can lead into the jars in focus.
#include "classfile/descriptor.hpp"
#include "diagnose/check/call_rules.hpp"
#include "diagnose/check/reachability.hpp"

namespace classload::vm {

void Reachability::focusOn(const std::set<const CatalogEntry*>& jars, std::span<RuntimeClass* const> all) {
  Focus& focus = focus_.emplace(Focus{jars});
  std::unordered_set<const RuntimeClass*> within;
  for (const RuntimeClass* type : all) {
    if (!jars.contains(catalog_.entryOf(mutator_, *type))) continue;
    within.insert(type);
    forEachSupertype(*type, [&](const RuntimeClass& supertype) {
      if (!supertype.isJdkCode) focus.classes.insert(&supertype);
    });
  }
  for (const RuntimeClass* type : all) {
    forEachSupertype(*type, [&](const RuntimeClass& supertype) {
      if (within.contains(&supertype)) focus.classes.insert(type);
    });
  }
  for (const RuntimeClass* type : focus.classes) {
    const auto [name, isNew] = focus.names.emplace(type->name, catalog_.entryOf(mutator_, *type));
    if (!isNew) name->second = nullptr;
  }
  for (const auto& [service, providers] : catalog_.services(mutator_)) {
    const auto mayMatter = [&](const PathCatalog::Provider& provider) {
      const RuntimeClass* type = provider.loader->findLoaded(provider.className);
      return type == nullptr || focus.classes.contains(type);
    };
    if (std::ranges::none_of(providers, mayMatter)) continue;
    focus.names[service] = nullptr;
    const RuntimeClass* type = providers.front().loader->findLoaded(service);
    if (type != nullptr && !type->isJdkCode) continue;
    focus.packages.insert(packageOf(service));
    if (packageOf(service).ends_with("/spi")) focus.packages.insert(packageOf(packageOf(service)));
  }
}

bool Reachability::mayLeadIntoFocus(const RuntimeClass& type) {
  if (!focus_) return true;
  const CatalogEntry* home = catalog_.entryOf(mutator_, type);
  const ConstantPool& pool = type.file.keepWhole().pool;
  for (std::size_t index = 1; index < pool.size(); ++index) {
    const Tag tag = pool.tag(index);
    if (tag == Tag::NameAndType && findsClassByName(pool.nameAndType(index).descriptor)) return true;
    if (tag == Tag::InvokeDynamic) {  // the interface of a lambda has no constant of its own
      const std::string_view made = returnType(pool.dynamic(index).descriptor);
      if (made[0] == 'L' && focus_->names.contains(classNameOf(made))) return true;
    }
    if (tag != Tag::Class) continue;
    const auto known = focus_->names.find(pool.className(index));
    // Within one of the jars in focus, only references to other jars count.
    if (known != focus_->names.end() && (known->second != home || !focus_->jars.contains(home))) return true;
    if (focus_->packages.contains(packageOf(pool.className(index)))) return true;
  }
  return false;
}

}  // namespace classload::vm
