// The process's surroundings: its variables, its time zone, and whether it has a screen.

#include "base/errors.hpp"
#include "jdk/blocking.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/time_zone.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/frames.hpp"
#include "loader/loading.hpp"
#include "loader/modules.hpp"
#include "os/identity.hpp"
#include "os/locale.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

bool mayReadVariables(const Thread& thread) { return Jdk::of(thread).settings().permissions.environment; }

/// Names and values in turn. The JDK asks in an initializer, which must not fail; the readers below refuse instead.
Ref variables(Thread& thread) {
  std::vector<std::string> texts;
  if (mayReadVariables(thread)) {
    for (const auto& [name, value] : os::environmentVariables()) texts.insert(texts.end(), {name, value});
  }
  Ref array = thread.newArray(bootClass(thread, "[[B"), static_cast<std::int32_t>(texts.size()));
  for (std::size_t index = 0; index < texts.size(); ++index)
    storeElement(array, index, newByteArray(thread, texts[index]));
  return array;
}

Slot readGuarded(Thread& thread, const NativeCall& call, std::string_view what) {
  if (!mayReadVariables(thread)) {
    throwJava("java.lang.SecurityException", concat("reading ", what, " needs the permission \"environment\""));
  }
  return call.finishInBytecode(thread);
}

Slot readVariable(Thread& thread, const NativeCall& call, Ref name) {
  // A refusal would fail the JDK's own initializers. To them, a closed environment is an empty one.
  const RuntimeClass* asker = callerClass(thread, 2);
  if (asker != nullptr && moduleOf(*asker).isSystem()) return call.finishInBytecode(thread);
  return readGuarded(thread, call, concat("the variable ", name == nullptr ? "null" : toUtf8(name)));
}

Slot readAllVariables(Thread& thread, const NativeCall& call) { return readGuarded(thread, call, "the environment"); }

Ref timeZoneName(Thread& thread) {
  const std::string name = systemCall(thread, systemTimeZone);
  return name.empty() ? nullptr : newString(thread, name);
}

/// "GMT+01:00"
Ref timeZoneOffset(Thread& thread) {
  const std::chrono::seconds offset = systemCall(thread, os::localTimeOffset);
  if (offset.count() == 0) return newString(thread, "GMT");
  const std::int64_t minutes = std::chrono::abs(offset).count() / 60;
  const auto twoDigits = [](std::int64_t number) { return concat(number / 10, number % 10); };
  return newString(
      thread, concat("GMT", offset.count() < 0 ? '-' : '+', twoDigits(minutes / 60), ':', twoDigits(minutes % 60)));
}

}  // namespace

void addEnvironmentNatives(NativeTable& natives) {
  natives.add("java/lang/ProcessEnvironment", {
                                                  {"environ", native<variables>},
                                                  {"getenv", patch<readVariable>},
                                                  {"getenv", patch<readAllVariables>},
                                                  {"environment", patch<readAllVariables>},
                                              });
  natives.addIfNative("java/util/TimeZone", {{"getSystemTimeZoneID", native<timeZoneName>},
                                             {"getSystemGMTOffsetID", native<timeZoneOffset>}});
  // From 21 on, reading the environment initializes this class. Its own native would take over SIGCHLD.
  natives.addIfNative("java/lang/ProcessImpl", {{"init", native<nothingToDo>}});
  // There is never a screen, whatever DISPLAY says.
  natives.add("sun/awt/PlatformGraphicsInfo", {{"getDefaultHeadlessProperty", patch<always<true>>}});
}

}  // namespace classload::vm
