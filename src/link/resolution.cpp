#include "link/resolution.hpp"

#include "base/errors.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/engine.hpp"
#include "link/link_state.hpp"
#include "link/member_access.hpp"
#include "link/member_constraints.hpp"
#include "link/member_lookup.hpp"
#include "link/member_names.hpp"
#include "loader/class_access.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

/// How a Class constant was resolved: to a class, or for good to an error (JVMS 5.4.3).
struct ClassOutcome {
  RuntimeClass* type;
  const JavaException* failure;
};

using ConstantSlot = std::atomic<void*>;

/// A program runs few of a class's methods, and the constants of a method lie together. So the slots come in small
/// groups, each made when it is first needed.
constexpr std::size_t kSlotsInGroup = 16;

[[gnu::noinline]] ConstantSlot* makeGroupOf(RuntimeClass& user, std::uint16_t index) {
  const auto make = [&](std::size_t count) { return user.space->arena().makeArray<ConstantSlot>(count).data(); };
  ConstantSlot* groups = publishOnce(linkStateOf(user).resolved,
                                     [&] { return make(user.file.keepWhole().pool.size() / kSlotsInGroup + 1); });
  return static_cast<ConstantSlot*>(
      publishOnce(groups[index / kSlotsInGroup], [&]() -> void* { return make(kSlotsInGroup); }));
}

template <class Resolved, class Resolve>
Resolved& resolveOnce(RuntimeClass& user, std::uint16_t index, Resolve resolve) {
  return *static_cast<Resolved*>(publishOnce(slotOfConstant(user, index), [&]() -> void* { return &resolve(); }));
}

RuntimeClass& loadAccessibleClass(Mutator& mutator, RuntimeClass& user, std::uint16_t index) {
  // A hidden class cannot be looked up by name, so its references to itself are resolved here.
  if (index == user.file.keepWhole().thisClass) return user;
  RuntimeClass& type = loadClass(mutator, user.loader(), user.file.keepWhole().pool.className(index), &user);
  checkClassAccess(type, user);
  return type;
}

std::string accountOfMiss(const MemberQuery& query) {
  const std::string where = "  looked up in  " + describeWithOrigin(query.named);
  return query.user != nullptr ? concat("  used by       ", describeWithOrigin(*query.user), '\n', where) : where;
}

[[noreturn]] void refuseAccess(const RuntimeClass& user, const RuntimeClass& declarer, AccessFlags flags,
                               const std::string& member) {
  std::string message = concat("class ", user.binaryName(), " tried to access ", flags.isAbstract() ? "abstract " : "",
                               flags.isProtected() ? "protected " : "", flags.isPrivate() ? "private " : "", member,
                               " (", describePlaces(user, declarer), ')');
  const std::string_view ofUser = nestHostError(user);
  const std::string_view ofDeclarer = nestHostError(declarer);
  if (flags.isPrivate() && !(ofUser.empty() && ofDeclarer.empty())) {
    message += concat(", (", ofUser, ofUser.empty() || ofDeclarer.empty() ? "" : ", ", ofDeclarer, ')');
  }
  throw IllegalAccessError(message);
}

void checkKindOfOwner(const MemberQuery& query, bool isInterfaceMethod) {
  if (query.named.isInterface() == isInterfaceMethod) return;
  throw IncompatibleClassChangeError(
      isInterfaceMethod ? concat("Found class ", query.named.binaryName(), ", but interface was expected")
                        : concat("Found interface ", query.named.binaryName(), ", but class was expected"),
      accountOfMiss(query));
}

/// Resolving a call of a signature-polymorphic method resolves the classes of its descriptor (JVMS 5.4.3.3).
void resolveTypesOf(Mutator& mutator, const RuntimeClass& user, std::string_view descriptor) {
  for (const std::string_view type : parameterTypes(descriptor)) loadType(mutator, user, type);
  loadType(mutator, user, returnType(descriptor));
}

}  // namespace

std::atomic<void*>& slotOfConstant(RuntimeClass& user, std::uint16_t index) {
  const LinkState* state = knownLinkStateOf(user);
  const ConstantSlot* groups = state != nullptr ? state->resolved.load(std::memory_order_acquire) : nullptr;
  void* group = groups != nullptr ? groups[index / kSlotsInGroup].load(std::memory_order_acquire) : nullptr;
  return (group != nullptr ? static_cast<ConstantSlot*>(group) : makeGroupOf(user, index))[index % kSlotsInGroup];
}

RuntimeClass& resolveClass(Mutator& mutator, RuntimeClass& user, std::uint16_t index) {
  const auto& outcome = resolveOnce<ClassOutcome>(user, index, [&]() -> ClassOutcome& {
    Arena& arena = user.space->arena();
    try {
      return arena.make<ClassOutcome>(ClassOutcome{&loadAccessibleClass(mutator, user, index), nullptr});
    } catch (const LinkageError& error) {
      JavaException::Parts parts = mutator.world().get<Engine>().detached(mutator, error);
      parts.stackTrace.clear();
      ClassOutcome& failed =
          arena.make<ClassOutcome>(ClassOutcome{nullptr, &arena.make<JavaException>(std::move(parts))});
      // This attempt throws the original error, and later attempts throw a copy. If another thread has resolved the
      // constant first, its result wins.
      if (&resolveOnce<ClassOutcome>(user, index, [&]() -> ClassOutcome& { return failed; }) == &failed) throw;
      return failed;
    }
  });
  if (outcome.type != nullptr) return *outcome.type;
  raiseIfKnown(outcome.failure->javaType(), outcome.failure->parts());
  throw LinkageError(outcome.failure->parts());
}

MemberQuery queryAt(Mutator& mutator, RuntimeClass& user, std::uint16_t index) {
  const MemberRef member = user.file.keepWhole().pool.member(index);
  return {resolveClass(mutator, user, member.classIndex), member.name, member.descriptor, &user};
}

RuntimeField& resolveField(Mutator& mutator, const MemberQuery& query) {
  RuntimeField* field = lookUpField(query.named, query.name, query.descriptor);
  if (field == nullptr) throw NoSuchFieldError(modifiedToUtf8(query.name), accountOfMiss(query));
  if (query.user == nullptr) return *field;

  if (query.checksAccess && !canAccessMember(mutator, *query.user, query.named, *field->owner, field->flags())) {
    refuseAccess(*query.user, *field->owner, field->flags(),
                 concat("field ", field->owner->binaryName(), '.', modifiedToUtf8(query.name)));
  }
  if (query.addsConstraints) constrainUse(mutator, *query.user, *field);
  return *field;
}

RuntimeMethod& resolveMethod(Mutator& mutator, const MemberQuery& query, bool isInterfaceMethod) {
  checkKindOfOwner(query, isInterfaceMethod);
  RuntimeMethod* method = lookUpMethod(query.named, query.name, query.descriptor);
  if (method == nullptr) {
    throw NoSuchMethodError(quoteMethod(query.named.binaryName(), query.name, query.descriptor), accountOfMiss(query));
  }
  if (query.user == nullptr) return *method;

  // JLS 10.7: an array's clone() is public.
  const bool isPublic = query.named.isArray() && query.name == "clone";
  if (query.checksAccess && !isPublic &&
      !canAccessMember(mutator, *query.user, query.named, *method->owner, method->flags())) {
    refuseAccess(*query.user, *method->owner, method->flags(), "method " + quoteMethod(*method));
  }
  if (query.addsConstraints) constrainUse(mutator, *query.user, query.named, *method);
  return *method;
}

RuntimeField& resolveField(Mutator& mutator, RuntimeClass& user, std::uint16_t index) {
  return resolveOnce<RuntimeField>(
      user, index, [&]() -> RuntimeField& { return resolveField(mutator, queryAt(mutator, user, index)); });
}

RuntimeMethod& resolveMethod(Mutator& mutator, RuntimeClass& user, std::uint16_t index) {
  return resolveOnce<RuntimeMethod>(user, index, [&]() -> RuntimeMethod& {
    const MemberQuery query = queryAt(mutator, user, index);
    RuntimeMethod& method =
        resolveMethod(mutator, query, user.file.keepWhole().pool.tag(index) == Tag::InterfaceMethodref);
    if (!user.isJdkCode && isSignaturePolymorphic(method)) resolveTypesOf(mutator, user, query.descriptor);
    return method;
  });
}

}  // namespace classload::vm
