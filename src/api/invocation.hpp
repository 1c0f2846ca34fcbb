#pragma once

#include <classload/handles.hpp>

#include "api/values/generic_types.hpp"
#include "runtime/thread.hpp"

// The host's active uses of a class: calls and field accesses.
namespace classload::vm {

/// What events call the cause of an initialization that the host starts.
inline constexpr std::string_view kHostTrigger = "the host";

struct Invocation {
  RuntimeMethod& method;
  /// Null for a static method and for a constructor, which then makes its own.
  Ref receiver;
  std::span<const detail::Input> arguments;
  /// Where to remember the classes of the parameters; may be null.
  std::atomic<RuntimeClass*>* parameterClasses = nullptr;
  /// The method's types, if the caller knows more of them than the receiver's class does; else null.
  const GenericMethod* types = nullptr;
};

/// The method must take so many arguments, and the receiver must be an instance of the method's class.
/// `target` is the class whose loader becomes the context loader.
void invokeForHost(Thread& thread, const RuntimeClass& target, const Invocation& call, detail::Output result);

/// `object` is null for a static field.
void readForHost(Thread& thread, RuntimeField& field, Ref object, detail::Output result);
void writeForHost(Thread& thread, RuntimeField& field, Ref object, const detail::Input& value);

Method handleOf(Mutator& mutator, RuntimeMethod& method);

}  // namespace classload::vm
