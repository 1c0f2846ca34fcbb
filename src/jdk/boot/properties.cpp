#include "jdk/boot/properties.hpp"

#include <bit>
#include <charconv>

#include "interp/interpreter.hpp"
#include "jdk/blocking.hpp"
#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/early_classes.hpp"
#include "jdk/boot/host_locale.hpp"
#include "jdk/boot/start_up.hpp"
#include "os/accounts.hpp"
#include "os/identity.hpp"
#include "os/paths.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

using Properties = std::map<std::string, std::string>;

constexpr std::string_view kPut = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";

void addMachine(Properties& properties) {
  const os::SystemName system = os::systemName();
  constexpr bool kIsBigEndian = std::endian::native == std::endian::big;
  properties.insert({{"os.name", system.kernel},
                     {"os.version", system.release},
                     {"os.arch", system.processor == "x86_64" ? "amd64" : system.processor},
                     {"sun.arch.data.model", concat(sizeof(void*) * 8)},
                     {"sun.cpu.endian", kIsBigEndian ? "big" : "little"},
                     {"sun.io.unicode.encoding", kIsBigEndian ? "UnicodeBig" : "UnicodeLittle"},
                     {"file.separator", "/"},
                     {"path.separator", ":"},
                     {"line.separator", "\n"},
                     {"java.io.tmpdir", "/tmp"}});
}

void addVm(Properties& properties, const JdkSettings& settings, bool hasCompiler) {
  properties.insert({{"java.home", settings.javaHome},
                     {"java.class.path", ""},
                     {"java.library.path", ""},
                     {"sun.boot.library.path", settings.javaHome + "/lib"},
                     {"java.vm.name", "classload"},
                     {"java.vm.vendor", "classload"},
                     {"java.vm.info", hasCompiler ? "mixed mode" : "interpreted mode"},
                     {"java.vm.specification.name", "Java Virtual Machine Specification"},
                     {"java.vm.specification.vendor", "Oracle Corporation"},
                     {"java.vm.specification.version", concat(settings.version)},
                     {"jdk.debug", "release"}});
}

/// The names of files, the arguments and the environment are UTF-8, whatever the locale.
void addEncodings(Properties& properties, Thread& thread) {
  const int version = Jdk::of(thread).version();
  const std::string ofStreams = standardStreamEncoding(thread);
  properties["sun.jnu.encoding"] = "UTF-8";
  properties["native.encoding"] = systemCall(thread, hostEncoding);
  properties["file.encoding"] = defaultEncoding(thread);
  if (version >= 19) properties.insert({{"stdout.encoding", ofStreams}, {"stderr.encoding", ofStreams}});
  if (version >= 25) properties.emplace("stdin.encoding", ofStreams);
}

void addLocale(Properties& properties, const HostLocale& locale) {
  const auto add = [&](const std::string& key, std::string LocaleParts::*part) {
    if (properties.contains(key)) return;
    const std::string& display = locale.display.*part;
    const std::string& format = locale.format.*part;
    if (!display.empty()) properties.emplace(key, display);
    if (!format.empty() && format != display) properties.emplace(key + ".format", format);
  };
  add("user.language", &LocaleParts::language);
  add("user.script", &LocaleParts::script);
  add("user.country", &LocaleParts::country);
  add("user.variant", &LocaleParts::variant);
}

void addUser(Properties& properties) {
  const std::optional<os::Account> user = os::userWithId(os::realUserId());
  const os::Answer<std::string> folder = os::workingFolder();
  properties.insert({{"user.name", user ? user->name : "?"},
                     {"user.home", user ? user->home : "?"},
                     {"user.dir", folder.succeeded() ? folder.value : "/"}});
}

Properties gatherProperties(Thread& thread) {
  const JdkSettings& settings = Jdk::of(thread).settings();
  Properties properties = settings.properties;
  addMachine(properties);
  addVm(properties, settings, Interpreter::of(thread.world()).compiler() != nullptr);
  addEncodings(properties, thread);
  addLocale(properties, systemCall(thread, hostLocale));
  systemCall(thread, addUser, properties);
  if (const ProgramRun* program = StartUp::of(thread).program) {
    properties.insert({{"sun.java.command", commandLineOf(*program)}, {"sun.java.launcher", "SUN_STANDARD"}});
  }
  return properties;
}

const Properties& startUpProperties(Thread& thread) {
  StartUp& startUp = StartUp::of(thread);
  // Another thread may be gathering them, and be blocked in that.
  const SafeRegion waiting(thread);
  std::call_once(startUp.propertiesGathered, [&] {
    const RunningRegion running(thread);
    startUp.propertyValues = gatherProperties(thread);
  });
  return startUp.propertyValues;
}

/// The JDK knows its own version and vendor.
void addVersion(Thread& thread, Ref map) {
  callStatic(thread, "java/lang/VersionProps", "init", "(Ljava/util/Map;)V", map);
  Ref version = callVirtual<Ref>(thread, map, "get", "(Ljava/lang/Object;)Ljava/lang/Object;",
                                 newString(thread, "java.runtime.version"));
  callVirtual<Ref>(thread, map, "putIfAbsent", kPut, newString(thread, "java.vm.version"), version);
}

Ref fillWithProperties(Thread& thread, Ref map) {
  for (const auto& [key, value] : startUpProperties(thread)) {
    callVirtual<Ref>(thread, map, "put", kPut, newString(thread, key), newString(thread, value));
  }
  addVersion(thread, map);
  return map;
}

constexpr std::int32_t kUsualPropertyCount = 64;

Ref newStartUpProperties(Thread& thread) {
  Ref properties = fillWithProperties(thread, construct(thread, "java/util/Properties", "(I)V", kUsualPropertyCount));
  // These are for the JDK alone, which reads them through VM.getSavedProperty.
  for (const char* key :
       {"java.lang.Integer.IntegerCache.high", "sun.nio.MaxDirectMemorySize", "sun.nio.PageAlignDirectMemory"}) {
    if (!hostProperty(thread, key)) continue;
    callVirtual<Ref>(thread, properties, "remove", "(Ljava/lang/Object;)Ljava/lang/Object;", newString(thread, key));
  }
  return properties;
}

/// What System.getProperties() would have given before `main`. No guest gets to see this object.
Ref earlyProperties(Thread& thread) {
  return StartUp::of(thread).earlyProperties.get(thread, [&] { return newStartUpProperties(thread); });
}

Ref allProperties(Thread& thread, const NativeCall& call) {
  return isInEarlyInitializer(thread) ? earlyProperties(thread) : call.runBytecode(thread).as<Ref>();
}

Ref propertyOr(Thread& thread, const NativeCall& call, Ref key, Ref fallback) {
  // Until there is a System.props, nothing has been changed. So a program that only reads needs no second object.
  const bool mayHaveChanged = StartUp::of(thread).propertiesInstalled && !isInEarlyInitializer(thread);
  const bool isBadKey = key == nullptr || StringView(key).length() == 0;
  if (mayHaveChanged || isBadKey) return call.finishInBytecode(thread).as<Ref>();
  return callVirtual<Ref>(thread, earlyProperties(thread), "getProperty",
                          "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;", key, fallback);
}

Ref property(Thread& thread, const NativeCall& call, Ref key) { return propertyOr(thread, call, key, nullptr); }

Ref savedProperty(Thread& thread, const NativeCall& call, Ref key) {
  const std::string name = toUtf8(requireNonNull(key));
  if (const std::optional<std::string> given = hostProperty(thread, name)) return newString(thread, *given);
  // The JDK asks for switches such as IntegerCache.high, which only the host can have set; they need no map.
  return name.starts_with("os.") ? call.runBytecode(thread).as<Ref>() : nullptr;
}

}  // namespace

std::optional<std::string> hostProperty(const Mutator& mutator, const std::string& key) {
  const Properties& given = Jdk::of(mutator).settings().properties;
  const auto found = given.find(key);
  return found == given.end() ? std::nullopt : std::optional(found->second);
}

std::string defaultEncoding(Mutator& mutator) {
  const std::string given = hostProperty(mutator, "file.encoding").value_or("");
  if (given.empty() && Jdk::of(mutator).version() >= 18) return "UTF-8";
  return given.empty() || given == "COMPAT" ? systemCall(mutator, hostEncoding) : given;
}

std::string standardStreamEncoding(Mutator& mutator) {
  return StartUp::of(mutator).program != nullptr ? systemCall(mutator, hostEncoding) : "UTF-8";
}

Ref newStartUpPropertyMap(Thread& thread) {
  return fillWithProperties(thread, construct(thread, "java/util/HashMap", "(I)V", 2 * kUsualPropertyCount));
}

void installProperties(Thread& thread) {
  StartUp& startUp = StartUp::of(thread);
  if (startUp.propertiesInstalled) return;
  Ref properties = startUp.properties.get(thread, [&] { return newStartUpProperties(thread); });
  void* field = fieldOf(initializedBootClass(thread, "java/lang/System"), "props").staticAddress();
  storeReference<Write::CompareAndExchange>(field, properties, nullptr);
  startUp.propertiesInstalled = true;
}

std::int64_t directMemoryLimit(const Mutator& mutator) {
  const std::string given = hostProperty(mutator, "sun.nio.MaxDirectMemorySize").value_or("");
  std::int64_t bytes = -1;
  std::from_chars(given.data(), given.data() + given.size(), bytes);
  return bytes >= 0 ? bytes : heapLimit(mutator);
}

std::int64_t heapLimit(const Mutator& mutator) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(mutator.world().get<Heap>().limitBytes(), INT64_MAX));
}

void addPropertyNatives(NativeTable& natives) {
  // System.props is made late. Until then, these patches answer from the properties of start-up.
  natives.add(
      "java/lang/System",
      {{"getProperties", patch<allProperties>}, {"getProperty", patch<propertyOr>}, {"getProperty", patch<property>}});
  natives.add("jdk/internal/misc/VM", {{"getSavedProperty", patch<savedProperty>}});
  natives.add("jdk/internal/util/SystemProps", {{"initProperties", patch<newStartUpPropertyMap>}});
}

}  // namespace classload::vm
