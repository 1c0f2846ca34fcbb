// The process's surroundings: its variables, its time zone, and whether it has a screen.

#include <unistd.h>

#include <ctime>

#include "base/errors.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/time_zone.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/frames.hpp"
#include "loader/loading.hpp"
#include "loader/modules.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

bool mayReadVariables(const Thread& thread) { return Jdk::of(thread).settings().permissions.environment; }

/// Names and values in turn. The JDK asks in an initializer, which must not fail; the readers below refuse instead.
Ref variables(Thread& thread) {
  std::vector<std::string> texts;
  for (char** at = environ; mayReadVariables(thread) && at != nullptr && *at != nullptr; ++at) {
    const std::string_view entry = *at;
    const std::size_t equals = entry.find('=');
    if (equals == std::string_view::npos) continue;
    texts.emplace_back(entry.substr(0, equals));
    texts.emplace_back(entry.substr(equals + 1));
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
  std::string name;
  {
    const SafeRegion safe(thread);
    name = systemTimeZone();
  }
  return name.empty() ? nullptr : newString(thread, name);
}

/// "GMT+01:00"
Ref timeZoneOffset(Thread& thread) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 8> offset{};
  if (localtime_r(&now, &local) == nullptr || local.tm_gmtoff == 0) return newString(thread, "GMT");
  std::strftime(offset.data(), offset.size(), "%z", &local);
  return newString(thread, concat("GMT", std::string_view(offset.data(), 3), ':', &offset[3]));
}

}  // namespace

void addEnvironmentNatives(NativeTable& natives) {
  natives.add("java/lang/ProcessEnvironment", {
                                                  {"environ", native<variables>},
                                                  {"getenv", native<readVariable>},
                                                  {"getenv", native<readAllVariables>},
                                                  {"environment", native<readAllVariables>},
                                              });
  natives.addIfNative("java/util/TimeZone", {{"getSystemTimeZoneID", native<timeZoneName>},
                                             {"getSystemGMTOffsetID", native<timeZoneOffset>}});
  // From 21 on, reading the environment initializes this class. Its own native would take over SIGCHLD.
  natives.addIfNative("java/lang/ProcessImpl", {{"init", native<nothingToDo>}});
  // There is never a screen, whatever DISPLAY says.
  natives.add("sun/awt/PlatformGraphicsInfo", {{"getDefaultHeadlessProperty", native<always<true>>}});
}

}  // namespace classload::vm
