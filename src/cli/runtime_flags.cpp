#include "cli/runtime_flags.hpp"

#include <classload/crypto.hpp>
#include <classload/http.hpp>
#include <classload/sqlite.hpp>

#include <algorithm>
#include <array>
#include <boost/filesystem/operations.hpp>
#include <cstdlib>
#include <utility>

#include "api/refused_properties.hpp"
#include "base/ascii.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "source/path/location_rules.hpp"

namespace classload::cli {
namespace {

constexpr std::string_view kBootAppend = "-Xbootclasspath/a:";
constexpr std::array<std::string_view, 8> kAssertionFlags{"-ea",
                                                          "-da",
                                                          "-esa",
                                                          "-dsa",
                                                          "-enableassertions",
                                                          "-disableassertions",
                                                          "-enablesystemassertions",
                                                          "-disablesystemassertions"};
/// These tune or log what only HotSpot has, and start scripts are full of them. JDK 17 ignores --illegal-access too.
constexpr std::string_view kIdleFlags[] = {"-Xbatch",     "-Xcheck:jni",   "-Xshare:auto", "-Xshare:on", "-Xshare:off",
                                           "-Xlog:async", "-Xlog:disable", "-verbose:gc",  "-server",    "-client"};
constexpr std::string_view kIdlePrefixes[] = {"-Xmn", "-Xlog:gc",
                                              "-Xloggc:", "--illegal-access=", "--enable-native-access="};
constexpr std::string_view kAgent = "-javaagent:";
constexpr std::string_view kOptionsFile = "-XX:VMOptionsFile=";

bool isIdle(const std::string& word) {
  return std::count(std::begin(kIdleFlags), std::end(kIdleFlags), word) != 0 ||
         std::any_of(std::begin(kIdlePrefixes), std::end(kIdlePrefixes),
                     [&](auto idle) { return word.starts_with(idle); });
}

/// "-Xlog:WHAT:OUTPUT:DECORATORS" counts only if it logs to standard output.
bool asksForClassLog(const std::string& word) {
  if (!word.starts_with("-Xlog:class+load")) return word == "-verbose:class" || word == "-verbose";
  const std::vector<std::string_view> parts = vm::splitAtAny(word, ":");
  return !parts[1].ends_with("=off") && (parts.size() < 3 || parts[2].empty() || parts[2] == "stdout");
}

bool isModuleFlagWithValue(const std::string& word) {
  return (word.starts_with("--add-") && word.find('=') != std::string::npos) || word.starts_with("--module-path=") ||
         word.starts_with("--patch-module=") || word.starts_with("--limit-modules=");
}

std::string nonEmpty(std::string_view flag, std::string value) {
  if (value.empty()) throw Error(vm::concat(flag, " needs a value"));
  return value;
}

/// File names between colons. Unlike a class path, it has no wildcards.
ClassPath parseModulePath(std::string_view text) {
  ClassPath path;
  for (const std::string_view entry : vm::splitAtAny(text.substr(0, text.find_last_not_of(':') + 1), ":")) {
    path.add(Location::applicationPart(std::string(entry)));
  }
  return path;
}

const char* classPathVariable() { return std::getenv("CLASSPATH"); }  // NOLINT(concurrency-mt-unsafe)

}  // namespace

std::string_view RuntimeFlags::help() {
  return R"(Where the classes are, as for java:
  -cp, -classpath, --class-path PATH   folders, jars, WARs and dir/*, between colons; the default is CLASSPATH
  --location URL                       also search file:, jar:, http:, https: or sqlite:FILE; repeatable
  --key-file FILE                      the 32 bytes that decrypt jars made by `classload encrypt`
  --java-home FOLDER                   the JDK; the default is JAVA_HOME, then the java on PATH
  -Xbootclasspath/a:PATH               append to the bootstrap loader's path
  -Djava.ext.dirs=FOLDERS              folders whose jars the platform loader searches
  -p, --module-path PATH               modules and folders of modules, between colons
  -m, --module MODULE[/CLASS]          the main module
  --add-modules MODULE,...             resolve further modules, or ALL-MODULE-PATH, ALL-DEFAULT or ALL-SYSTEM
  --limit-modules MODULE,...           find only these modules and what they require
  --patch-module MODULE=PATH           search these jars and folders before the module's own files
  --add-reads MODULE=OTHER,...         let a module read others, or ALL-UNNAMED
  --add-exports, --add-opens MODULE/PACKAGE=OTHER,...
  --enable-preview                     accept classes that use preview features
  -DNAME=VALUE, -ea, -da, -esa, -dsa   system properties and assertions
  -XmxSIZE, -XssSIZE                   limits on the heap and on each stack, such as 64m
  -XX:FLAG                             MaxRAMPercentage, ActiveProcessorCount and others; tuning flags do nothing
  -Xint, -Xcomp                        for run: compile no method, or each at its first call
  -Xverify:all                         verify the JDK's own classes too
  @FILE                                read arguments from a file
)";
}

bool RuntimeFlags::accept(const std::string& word, Arguments& rest) {
  return acceptWithValue(word, rest) || acceptJoined(word);
}

void RuntimeFlags::acceptVmOptions(std::string_view text, const std::string& origin) {
  for (const std::string& word : splitOptions(text, origin)) {
    if (Arguments none({}); !(isModuleFlagWithValue(word) ? acceptWithValue(word, none) : acceptJoined(word))) {
      throw Error(vm::concat("Unrecognized option in ", origin, ": ", word));
    }
  }
}

void RuntimeFlags::acceptOptionsFile(const std::string& path) {
  if (std::exchange(isInOptionsFile_, true)) throw Error("A VM options file may not name another: " + path);
  acceptVmOptions(readOptionsFile(path), path);
  isInOptionsFile_ = false;
}

bool RuntimeFlags::acceptWithValue(const std::string& word, Arguments& rest) {
  const std::size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
  const std::string flag = word.substr(0, equals);
  const auto value = [&] { return equals != std::string::npos ? word.substr(equals + 1) : rest.takeValueOf(flag); };

  if (flag == "-cp" || flag == "-classpath" || flag == "--class-path") {
    classPath_ = value();
  } else if (flag == "--location") {
    locations_.push_back(value());
  } else if (flag == "--key-file") {
    keyFile_ = value();
  } else if (flag == "--java-home") {
    options_.javaHome = value();
  } else if (flag == "--add-exports") {
    options_.addExports.push_back(value());
  } else if (flag == "--add-opens") {
    options_.addOpens.push_back(value());
  } else if (flag == "--add-modules") {
    options_.addModules.push_back(value());
  } else if (flag == "--add-reads") {
    options_.addReads.push_back(value());
  } else if (flag == "--limit-modules") {
    options_.limitModules = {nonEmpty(flag, value())};
  } else if (flag == "-p" || flag == "--module-path") {
    options_.modulePath = parseModulePath(nonEmpty(flag, value()));
  } else if (flag == "-m" || flag == "--module") {
    options_.mainModule = nonEmpty(flag, value());
  } else if (flag == "--patch-module") {
    addPatch(value());
  } else {
    return false;
  }
  return true;
}

bool RuntimeFlags::acceptJoined(const std::string& word) {
  if (word.starts_with("-D")) {
    setProperty(word.substr(2));
  } else if (word.starts_with(kBootAppend)) {
    const ClassPath appended = ClassPath::parse(word.substr(kBootAppend.size()));
    for (const Location& location : appended.locations()) options_.bootAppend.add(location);
  } else if (word.starts_with(kAgent)) {
    addAgent(word.substr(kAgent.size()));
  } else if (word.starts_with(kOptionsFile)) {
    acceptOptionsFile(word.substr(kOptionsFile.size()));
  } else if (asksForClassLog(word)) {
    logsClasses_ = true;
  } else if (word == "--enable-preview") {
    options_.enablePreview = true;
  } else if (std::count(kAssertionFlags.begin(), kAssertionFlags.end(), word.substr(0, word.find(':'))) != 0) {
    options_.assertions.push_back(word);
  } else {
    return hotSpot_.accept(word) || isIdle(word);
  }
  return true;
}

void RuntimeFlags::addAgent(const std::string& jarAndOptions) {
  const std::size_t equals = jarAndOptions.find('=');
  agents_.push_back({jarAndOptions.substr(0, equals)});
  if (equals != std::string::npos) agents_.back().options = jarAndOptions.substr(equals + 1);
  options_.addModules.emplace_back("java.instrument");
}

void RuntimeFlags::addPatch(const std::string& moduleAndPath) {
  const std::size_t equals = moduleAndPath.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == moduleAndPath.size()) {
    throw Error(vm::concat("--patch-module needs MODULE=PATH, not \"", moduleAndPath, '"'));
  }
  const std::string module = moduleAndPath.substr(0, equals);
  if (!options_.patchModules.emplace(module, parseModulePath(moduleAndPath.substr(equals + 1))).second) {
    throw Error(module + " specified more than once to --patch-module");
  }
}

void RuntimeFlags::setProperty(const std::string& definition) {
  const std::size_t equals = definition.find('=');
  const std::string name = definition.substr(0, equals);
  const std::string value = equals != std::string::npos ? definition.substr(equals + 1) : "";
  if (name == "java.class.path") {
    classPath_ = value;
    return;
  }
  if (vm::isReservedModuleProperty(name)) {
    printError(vm::concat("warning: ignoring -D", escaped(name), ", as java does: the name is reserved\n"));
    return;
  }
  if (name.starts_with("com.sun.management.jmxremote.") && name.ends_with(".port")) {
    throw Error(vm::concat("-D", name, " is not supported: no management agent can run"));
  }
  if (name == "java.ext.dirs" && !value.empty()) options_.extensionPath = ClassPath::parse(value);
  options_.properties[name] = value;
}

bool RuntimeFlags::namesClasses() const {
  return classPath_ || !locations_.empty() || classPathVariable() != nullptr || !options_.modulePath.empty() ||
         !options_.patchModules.empty();
}

void RuntimeFlags::checkAgainstUserDir(std::string_view path) const {
  const auto folder = options_.properties.find("user.dir");
  if (folder == options_.properties.end() || path.starts_with('/')) return;
  if (boost::system::error_code absent; boost::filesystem::equivalent(folder->second, ".", absent)) return;
  throw Error(vm::concat("-Duser.dir is not supported with the relative class path entry \"", path,
                         "\": give an absolute path, or start in that folder"));
}

Runtime::Options RuntimeFlags::options() const {
  const char* variable = locations_.empty() ? classPathVariable() : nullptr;
  if (!classPath_ && variable == nullptr) return optionsWith(ClassPath());
  const std::string path = classPath_ ? *classPath_ : variable;
  // With a main module, an empty class path is not the current folder.
  if (path.empty() && !mainModule().empty()) return optionsWith(ClassPath());
  ClassPath parsed = ClassPath::parse(path);
  for (const std::string_view entry : vm::splitAtAny(path, ":")) checkAgainstUserDir(entry);
  return optionsWith(std::move(parsed));
}

Runtime::Options RuntimeFlags::optionsForJar(const std::string& jar) const {
  checkAgainstUserDir(jar);
  return optionsWith({vm::LocationAccess::make(jar, vm::LocationRules::MainJar)});
}

Runtime::Options RuntimeFlags::optionsWith(ClassPath path) const {
  for (const std::string& location : locations_) path.add(location);
  path = path.with(http::urls()).with(sqlite::urls());
  Runtime::Options options = options_;
  for (const Location& location : options.modulePath.locations()) checkAgainstUserDir(location.text());
  if (!keyFile_.empty()) {
    const SourceHook decryption = crypto::decryption(crypto::Key::fromFile(keyFile_));
    path = path.with(decryption);
    options.modulePath = options.modulePath.with(decryption);
  }
  hotSpot_.applyTo(options);
  options.classPath = std::move(path);
  return options;
}

}  // namespace classload::cli
