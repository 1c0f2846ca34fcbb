#include "link/member_access.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/engine.hpp"
#include "link/link_state.hpp"
#include "link/resolution.hpp"
#include "loader/class_access.hpp"
#include "loader/definition.hpp"

namespace classload::vm {
namespace {

struct NestClaim {
  RuntimeClass* host;
  std::string error{};
};

bool listsAsMember(const RuntimeClass& host, const RuntimeClass& type) {
  if (!host.file.exists()) return false;
  const std::vector<std::uint16_t> members = host.file.keepWhole().nestMembers();
  return std::any_of(members.begin(), members.end(),
                     [&](std::uint16_t index) { return type.name == host.file.keepWhole().pool.className(index); });
}

NestClaim judgeNestClaim(Mutator& mutator, RuntimeClass& type) {
  if (type.isHidden) return {type.origin->nestmate != nullptr ? &nestHostOf(mutator, *type.origin->nestmate) : &type};
  const std::uint16_t index = type.file.keepWhole().nestHost();
  if (index == 0) return {&type};

  RuntimeClass* host = nullptr;
  try {
    host = &resolveClass(mutator, type, index);
  } catch (const JavaException& error) {
    if (mutator.world().get<Engine>().isInstance(mutator, error, "java/lang/VirtualMachineError")) throw;
    return {&type, concat("Nest host resolution of ", type.binaryName(), " with host ",
                          modifiedToUtf8(type.file.keepWhole().pool.className(index)), " failed: ", error.javaType(),
                          ": ", error.message())};
  }
  const bool sharesPackage = inSameRuntimePackage(*host, type);
  if (sharesPackage && listsAsMember(*host, type)) return {host};
  return {
      &type,
      concat("Type ", type.binaryName(), " (loader: ", describeLoader(type.loader()), ") is not a nest member of type ",
             host->binaryName(), " (loader: ", describeLoader(host->loader()),
             "): ", sharesPackage ? "current type is not listed as a nest member" : "types are in different packages")};
}

bool isProtectedAccess(const RuntimeClass& user, const RuntimeClass& named, const RuntimeClass& declarer,
                       AccessFlags flags) {
  // An interface does not inherit the protected methods of Object.
  if (!flags.isProtected() || user.isInterface() || !user.isSubclassOf(declarer)) return false;
  return flags.isStatic() || user.isSubclassOf(named) || named.isSubclassOf(user);
}

}  // namespace

RuntimeClass& nestHostOf(Mutator& mutator, RuntimeClass& type) {
  if (!type.file.exists()) return type;
  LinkState& state = linkStateOf(type);
  if (RuntimeClass* known = state.nestHost.load(std::memory_order_acquire)) return *known;
  const NestClaim claim = judgeNestClaim(mutator, type);
  const std::lock_guard guard(state.lock);
  if (state.nestHost.load() == nullptr) {
    state.nestHostError = type.space->arena().copyText(claim.error);
    state.nestHost.store(claim.host);
  }
  return *state.nestHost.load();
}

bool areNestmates(Mutator& mutator, RuntimeClass& one, RuntimeClass& other) {
  if (&one == &other) return true;
  const RuntimeClass& host = nestHostOf(mutator, one);
  return &host == &nestHostOf(mutator, other);
}

std::string_view nestHostError(const RuntimeClass& type) {
  const LinkState* state = knownLinkStateOf(type);
  return state != nullptr && state->nestHost.load() != nullptr ? state->nestHostError : std::string_view();
}

bool canAccessMember(Mutator& mutator, RuntimeClass& user, const RuntimeClass& named, RuntimeClass& declarer,
                     AccessFlags flags) {
  if (flags.isPublic() || &user == &declarer || isProtectedAccess(user, named, declarer, flags)) return true;
  if (flags.isPrivate() ? areNestmates(mutator, user, declarer) : inSameRuntimePackage(user, declarer)) return true;
  return isReflectionAccessor(user) || haveRelaxedAccess(user, declarer);
}

}  // namespace classload::vm
