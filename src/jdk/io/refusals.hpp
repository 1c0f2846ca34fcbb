#pragma once

#include <classload/permissions.hpp>

#include <initializer_list>
#include <string>

#include "runtime/thread.hpp"

// Who asks for something outside the Runtime, what they may have, and how they are refused.
namespace classload::vm {

/// Those of the acting plug-in, or else the Runtime's.
const Permissions& permissionsOf(const Thread& thread);
/// The key of a plug-in in tables: its loaderId, or 0 for the Runtime.
std::uint64_t idOf(const PluginState* plugin);

/// The innermost class on the stack that is not the JDK's. Null if there is none.
const RuntimeClass* askingClass(const Thread& thread);

struct JdkCaller {
  /// The beginning of its class's name.
  std::string_view owner;
  /// Empty for any.
  std::string_view method{};
};
/// Whether one of `callers` is among the JDK's frames above the asking class.
bool isCalledThrough(const Thread& thread, std::initializer_list<JdkCaller> callers);

/// Publishes a Refused event, and throws a SecurityException with the message `detail`.
[[noreturn]] void refuse(Thread& thread, const std::string& detail, const std::string& location = {});
/// Only publishes the event, for code that gets an empty answer. What the JDK probes as it starts is no news.
void refuseSilently(Thread& thread, const std::string& detail, const std::string& location = {});

}  // namespace classload::vm
