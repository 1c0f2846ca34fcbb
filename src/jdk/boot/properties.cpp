#include "jdk/boot/properties.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <bit>
#include <boost/filesystem/operations.hpp>
#include <charconv>
#include <clocale>
#include <cstdlib>

#include "interp/calls.hpp"
#include "interp/fields.hpp"
#include "interp/strings.hpp"
#include "interp/throwables.hpp"
#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/start_up.hpp"

namespace classload::vm {
namespace {

using Properties = std::map<std::string, std::string>;

constexpr std::string_view kPut = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";

void addMachine(Properties& properties) {
  utsname system{};
  uname(&system);
  const std::string_view machine = system.machine;
  constexpr bool kIsBigEndian = std::endian::native == std::endian::big;
  properties.insert({{"os.name", system.sysname},
                     {"os.version", system.release},
                     {"os.arch", std::string(machine == "x86_64" ? "amd64" : machine)},
                     {"sun.arch.data.model", concat(sizeof(void*) * 8)},
                     {"sun.cpu.endian", kIsBigEndian ? "big" : "little"},
                     {"sun.io.unicode.encoding", kIsBigEndian ? "UnicodeBig" : "UnicodeLittle"},
                     {"file.separator", "/"},
                     {"path.separator", ":"},
                     {"line.separator", "\n"},
                     {"java.io.tmpdir", "/tmp"}});
}

void addVm(Properties& properties, const JdkSettings& settings) {
  properties.insert({{"java.home", settings.javaHome},
                     {"java.class.path", ""},
                     {"java.library.path", ""},
                     {"sun.boot.library.path", settings.javaHome + "/lib"},
                     {"java.vm.name", "classload"},
                     {"java.vm.vendor", "classload"},
                     {"java.vm.info", "interpreted mode"},
                     {"java.vm.specification.name", "Java Virtual Machine Specification"},
                     {"java.vm.specification.vendor", "Oracle Corporation"},
                     {"java.vm.specification.version", concat(settings.version)},
                     {"jdk.debug", "release"}});
}

/// All text that crosses to the host is UTF-8, whatever its locale.
void addEncodings(Properties& properties, int version) {
  properties["native.encoding"] = properties["sun.jnu.encoding"] = "UTF-8";
  std::string& files = properties["file.encoding"];
  if (files.empty() || files == "COMPAT") files = "UTF-8";
  if (version >= 19) properties.insert({{"stdout.encoding", "UTF-8"}, {"stderr.encoding", "UTF-8"}});
  if (version >= 25) properties.emplace("stdin.encoding", "UTF-8");
}

/// The locale that the environment names for messages, such as "de_CH.UTF-8", if the system has it.
std::string_view localeOfEnvironment() {
  for (const char* variable : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    const char* name = std::getenv(variable);
    if (name == nullptr || *name == '\0') continue;
    locale_t installed = newlocale(LC_MESSAGES_MASK, name, nullptr);
    if (installed == nullptr) break;
    freelocale(installed);
    return name;
  }
  return "C";
}

void addLocale(Properties& properties) {
  std::string_view name = localeOfEnvironment();
  if (name == "C" || name == "POSIX") name = "en_US";
  name = name.substr(0, name.find_first_of(".@"));
  const std::size_t country = name.find('_');
  properties.emplace("user.language", name == "C" ? "en" : name.substr(0, country));
  if (country != std::string_view::npos) properties.emplace("user.country", name.substr(country + 1));
}

void addUser(Properties& properties) {
  passwd entry{};
  passwd* found = nullptr;
  std::vector<char> text(16384);
  getpwuid_r(getuid(), &entry, text.data(), text.size(), &found);
  boost::system::error_code unreadable;
  const std::string folder = boost::filesystem::current_path(unreadable).string();
  properties.insert({{"user.name", found != nullptr ? entry.pw_name : "?"},
                     {"user.home", found != nullptr ? entry.pw_dir : "?"},
                     {"user.dir", unreadable ? "/" : folder}});
}

Properties startUpProperties(const Thread& thread) {
  const JdkSettings& settings = Jdk::of(thread).settings();
  Properties properties = settings.properties;
  addMachine(properties);
  addVm(properties, settings);
  addEncodings(properties, settings.version);
  addLocale(properties);
  addUser(properties);
  if (const auto& program = StartUp::of(thread).program) {
    properties.insert({{"sun.java.command", commandLineOf(*program)}, {"sun.java.launcher", "SUN_STANDARD"}});
  }
  return properties;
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

Ref newStartUpPropertyMap(Thread& thread) {
  return fillWithProperties(thread, construct(thread, "java/util/HashMap", "(I)V", 2 * kUsualPropertyCount));
}

void installProperties(Thread& thread) {
  StartUp& startUp = StartUp::of(thread);
  if (startUp.propertiesInstalled) return;
  Ref properties = startUp.properties.get(thread, [&] {
    return fillWithProperties(thread, construct(thread, "java/util/Properties", "(I)V", kUsualPropertyCount));
  });
  Ref unset = nullptr;
  auto* field = static_cast<Ref*>(fieldOf(initializedBootClass(thread, "java/lang/System"), "props").staticAddress());
  __atomic_compare_exchange_n(field, &unset, properties, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  // It takes its snapshot before a guest can change a property.
  initializedBootClass(thread, "jdk/internal/util/StaticProperty");
  startUp.propertiesInstalled = true;
}

std::int64_t directMemoryLimit(const Mutator& mutator) {
  const std::string given = hostProperty(mutator, "sun.nio.MaxDirectMemorySize").value_or("");
  std::int64_t bytes = -1;
  std::from_chars(given.data(), given.data() + given.size(), bytes);
  return bytes >= 0 ? bytes : heapLimit(mutator);
}

std::int64_t heapLimit(const Mutator& mutator) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(mutator.world().heap->limitBytes(), INT64_MAX));
}

void addPropertyNatives(NativeTable& natives) {
  natives.add("jdk/internal/misc/VM", {{"getSavedProperty", native<savedProperty>}});
  natives.add("jdk/internal/util/SystemProps", {{"initProperties", native<newStartUpPropertyMap>}});
}

}  // namespace classload::vm
