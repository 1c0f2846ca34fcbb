#include "verify/protected_check.hpp"

#include <optional>
#include <unordered_set>
#include <vector>

namespace classload::vm::verify {
namespace {

class MemberSearch {
 public:
  MemberSearch(Context& context, const Member& member)
      : context_(context),
        hierarchy_(context.types.hierarchy()),
        wanted_(context.file.pool.member(member.index)),
        isField_(context.file.pool.tag(member.index) == Tag::Fieldref) {}

  /// Whether resolution, starting at `owner`, would find a protected member of another run-time package.
  bool findsForeignProtected(const KnownClass& owner) const {
    for (const KnownClass* holder = &owner; holder != nullptr; holder = hierarchy_.superclassOf(*holder)) {
      const std::optional<AccessFlags> flags = declaredIn(*holder);
      if (!flags) continue;
      if (!flags->isProtected() || hierarchy_.sharesRuntimePackage(*holder)) return false;
      return !isField_ || context_.isInferring() || !isHiddenByInterface(owner, *holder);
    }
    return false;
  }

 private:
  template <class Members>
  std::optional<AccessFlags> findAmong(Members members) const {
    context_.budget.spend(members.size() + 1);
    for (const auto& member : members) {
      if (member.name == wanted_.name && member.descriptor == wanted_.descriptor) return member.flags;
    }
    return std::nullopt;
  }

  std::optional<AccessFlags> declaredIn(const KnownClass& known) const {
    const ClassOutline& file = hierarchy_.outlineOf(known);
    return isField_ ? findAmong(file.fields) : findAmong(file.methods);
  }

  /// Field lookup tries a class's interfaces before its superclass (JVMS 5.4.3.2).
  bool isHiddenByInterface(const KnownClass& owner, const KnownClass& holder) const {
    std::vector<const KnownClass*> pending;
    for (const KnownClass* at = &owner; at != &holder; at = hierarchy_.superclassOf(*at)) pending.push_back(at);
    std::unordered_set<const KnownClass*> seen;
    while (!pending.empty()) {
      const KnownClass& known = *pending.back();
      pending.pop_back();
      if (declaredIn(known)) return true;
      for (std::size_t index = 0; index < hierarchy_.outlineOf(known).interfaces.size(); ++index) {
        const KnownClass* next = &hierarchy_.interfaceOf(known, index);
        if (seen.insert(next).second) pending.push_back(next);
      }
    }
    return false;
  }

  Context& context_;
  ClassHierarchy& hierarchy_;
  MemberRef wanted_;
  bool isField_;
};

[[gnu::noinline]] bool needsCheck(Context& context, const Member& member) {
  TypeTable& types = context.types;
  if (!types.namesSuperclass(member.owner)) return false;
  const KnownClass& owner = types.load(member.owner);
  return types.isSubclass(types.hierarchy().current(), owner) &&
         MemberSearch(context, member).findsForeignProtected(owner);
}

}  // namespace

void checkProtectedAccess(Context& context, Member& member, Type receiver) {
  const Type current = context.types.current();
  if (receiver == current) return;
  if (!member.isProtected.has_value()) member.isProtected = needsCheck(context, member);
  if (!*member.isProtected) return;

  // Arrays have a public clone().
  if (receiver.isArray() && member.owner == kObject && context.file.pool.member(member.index).name == "clone") return;
  // Elsewhere an Object is assignable to any interface. But type checking does not let an interface call Object's
  // clone().
  const bool isPlainObject = receiver == kObject && !context.isInferring();
  if (isPlainObject || !context.subtyping.isAssignable(receiver, current)) {
    refuseType("Bad access to a protected member", receiver, current);
  }
}

}  // namespace classload::vm::verify
