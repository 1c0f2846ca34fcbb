#pragma once

#include <classload/handles.hpp>

#include "runtime/thread.hpp"

// The host's active uses of a class: calls and field accesses.
namespace classload::vm {

/// What events call the cause of an initialization that the host starts.
inline constexpr std::string_view kHostTrigger = "the host";

struct Invocation {
  RuntimeMethod& method;
  /// Null for a static method and for a constructor, which makes its own.
  Ref receiver;
  std::span<const detail::Input> arguments;
  /// Where to remember the classes of the parameters; may be null.
  std::atomic<RuntimeClass*>* parameterClasses = nullptr;
};

/// There must be as many arguments as parameters, and the receiver must be an instance of the method's class.
/// `target` is the class whose loader becomes the context loader.
void invokeForHost(Thread& thread, const RuntimeClass& target, const Invocation& call, detail::Output result);

/// `object` is null for a static field.
void readForHost(Thread& thread, RuntimeField& field, Ref object, detail::Output result);
void writeForHost(Thread& thread, RuntimeField& field, Ref object, const detail::Input& value);

Method handleOf(Mutator& mutator, RuntimeMethod& method);

}  // namespace classload::vm
