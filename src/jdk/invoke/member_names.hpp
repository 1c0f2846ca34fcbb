#pragma once

#include "jdk/natives.hpp"
#include "link/resolution.hpp"
#include "runtime/throwables.hpp"

// java.lang.invoke.MemberName. The peer of a resolved one is its RuntimeMethod or RuntimeField, which its field `clazz`
// keeps alive.
namespace classload::vm {

inline bool isFieldKind(ReferenceKind kind) { return kind <= ReferenceKind::PutStatic; }

/// The member behind a MemberName that is of that sort.
template <class Member>
Member& memberOf(Ref memberName) {
  auto* member = requireNonNull(memberName)->peer<Member>();
  if (member == nullptr) throwJava("java.lang.InternalError", "a MemberName is used before it is resolved");
  return *member;
}

/// Resolves a method for a handle of that kind, with the checks of the instruction that the kind stands for.
RuntimeMethod& resolveForHandle(Thread& thread, ReferenceKind kind, const MemberQuery& query);

void addMemberNameNatives(NativeTable& natives);

}  // namespace classload::vm
