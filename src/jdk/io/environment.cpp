// The process's surroundings: its variables, its time zone, and whether it has a screen.

#include "jdk/io/environment.hpp"

#include "base/errors.hpp"
#include "jdk/blocking.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/io/time_zone.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/frames.hpp"
#include "loader/loading.hpp"
#include "loader/modules.hpp"
#include "model/plugin_state.hpp"
#include "os/identity.hpp"
#include "os/locale.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

/// Whether the running code sees the JDK's own copy of the environment, which serves the whole Runtime.
bool seesProcessEnvironment(const Thread& thread) {
  const Permissions& permissions = Jdk::of(thread).settings().permissions;
  return permissions.environment && permissions.variables.empty() && thread.actingPlugin() == nullptr;
}

/// That copy: names and values in turn.
Ref processVariables(Thread& thread) {
  std::vector<std::string> texts;
  if (Jdk::of(thread).settings().permissions.environment) {
    for (const auto& [name, value] : os::environmentVariables()) texts.insert(texts.end(), {name, value});
  }
  Ref array = thread.newArray(bootClass(thread, "[[B"), static_cast<std::int32_t>(texts.size()));
  for (std::size_t index = 0; index < texts.size(); ++index)
    storeElement(array, index, newByteArray(thread, texts[index]));
  return array;
}

void refuseVariables(Thread& thread, std::string_view what) {
  refuseSilently(thread, concat("reading ", what, " needs the permission \"environment\""));
}

Slot readVariable(Thread& thread, const NativeCall& call, Ref name) {
  if (name == nullptr || seesProcessEnvironment(thread)) return call.finishInBytecode(thread);
  const Permissions& permissions = permissionsOf(thread);
  const std::map<std::string, std::string> variables = visibleVariables(permissions);
  if (const auto found = variables.find(toUtf8(name)); found != variables.end()) {
    return Slot::of(newString(thread, found->second));
  }
  // The JDK looks for settings of its own, which the code has not asked for.
  const RuntimeClass* asker = callerClass(thread, 2);
  if (!permissions.environment && (asker == nullptr || !moduleOf(*asker).isSystem())) {
    refuseVariables(thread, "the variable " + toUtf8(name));
  }
  return {};
}

Ref newEnvironment(Thread& thread) {
  Ref map = callStatic<Ref>(thread, "java/lang/ProcessEnvironment", "emptyEnvironment", {}, 0);
  for (const auto& [name, value] : visibleVariables(permissionsOf(thread))) {
    callVirtual<Ref>(thread, map, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
                     newString(thread, name), newString(thread, value));
  }
  return map;
}

/// It is made once, as log4j asks for it hundreds of times.
Ref fixedEnvironment(Thread& thread) {
  HandleTable<GlobalRoot>& made = OpenFiles::of(thread).environments;
  const PluginState* plugin = thread.actingPlugin();
  const auto key = static_cast<std::int64_t>(idOf(plugin));
  if (const std::shared_ptr<GlobalRoot> known = made.find(key)) return thread.keep(known->get());
  Ref map = callStatic<Ref>(thread, "java/util/Collections", "unmodifiableMap", {}, newEnvironment(thread));
  if (plugin == nullptr || !plugin->hasEnded()) {
    made.addAs(key, std::make_shared<GlobalRoot>(thread, map, "the environment"), 0);
  }
  return map;
}

template <auto kMap>
Slot readAllVariables(Thread& thread, const NativeCall& call) {
  if (seesProcessEnvironment(thread)) return call.finishInBytecode(thread);
  if (!permissionsOf(thread).environment) refuseVariables(thread, "the environment");
  return Slot::of(kMap(thread));
}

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

std::map<std::string, std::string> visibleVariables(const Permissions& permissions) {
  std::map<std::string, std::string> variables = permissions.variables;
  if (permissions.environment) {
    for (const auto& [name, value] : os::environmentVariables()) variables.emplace(name, value);
  }
  return variables;
}

void addEnvironmentNatives(NativeTable& natives) {
  natives.add("java/lang/ProcessEnvironment", {
                                                  {"environ", native<processVariables>},
                                                  {"getenv", patch<readVariable>},
                                                  {"getenv", patch<readAllVariables<fixedEnvironment>>},
                                                  {"environment", patch<readAllVariables<newEnvironment>>},
                                              });
  natives.addIfNative("java/util/TimeZone", {{"getSystemTimeZoneID", native<timeZoneName>},
                                             {"getSystemGMTOffsetID", native<timeZoneOffset>}});
  // There is never a screen, whatever DISPLAY says.
  natives.add("sun/awt/PlatformGraphicsInfo", {{"getDefaultHeadlessProperty", patch<always<true>>}});
}

}  // namespace classload::vm
