#pragma once

#include "heap/mutator.hpp"

// Which members a class may use (JVMS 5.4.4). loader/class_access.hpp has the rule for classes.
namespace classload::vm {

/// The nest host of a class. If its NestHost attribute is invalid, the class is its own host. This may load the host,
/// and caches the answer.
RuntimeClass& nestHostOf(Mutator& mutator, RuntimeClass& type);
bool areNestmates(Mutator& mutator, RuntimeClass& one, RuntimeClass& other);
/// Why nestHostOf() refused the class's claim; empty if it did not.
std::string_view nestHostError(const RuntimeClass& type);

/// Whether `user` may use a member that `declarer` declares with `flags`, through a reference to the class `named`.
bool canAccessMember(Mutator& mutator, RuntimeClass& user, const RuntimeClass& named, RuntimeClass& declarer,
                     AccessFlags flags);

}  // namespace classload::vm
