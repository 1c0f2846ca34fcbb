#include "cli/runtime_flags.hpp"

#include <classload/crypto.hpp>
#include <classload/http.hpp>
#include <classload/sqlite.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "base/text.hpp"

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
/// These tune what only HotSpot has. Start scripts are full of them.
constexpr std::string_view kIdleFlags[] = {"-XX:",
                                           "-Xms",
                                           "-Xmn",
                                           "-Xshare:",
                                           "-Xint",
                                           "-Xmixed",
                                           "-Xbatch",
                                           "-Xrs",
                                           "-Xcheck:jni",
                                           "-Xlog:gc",
                                           "-verbose:gc",
                                           "-server",
                                           "-client",
                                           "-noverify",
                                           "-Xverify:none",
                                           "-Xverify:remote",
                                           "--illegal-access=",
                                           "--enable-native-access="};
constexpr std::string_view kMaxHeapSize = "-XX:MaxHeapSize=";
constexpr std::size_t kLargestStack = std::size_t{1} << 30;

const char* classPathVariable() { return std::getenv("CLASSPATH"); }  // NOLINT(concurrency-mt-unsafe)

/// "-Xmx64m" and the like: a number of bytes, or of k, m, g or t.
std::size_t sizeIn(const std::string& flag, std::string_view what, std::size_t least, std::size_t most) {
  constexpr std::string_view kUnits = "kmgt";
  const char* last = flag.data() + flag.size();
  std::size_t number = 0;
  const auto [unitAt, error] =
      std::from_chars(flag.data() + (flag.starts_with(kMaxHeapSize) ? kMaxHeapSize : "-Xmx").size(), last, number);
  const std::size_t unit = kUnits.find(static_cast<char>(std::tolower(static_cast<unsigned char>(*unitAt))));
  const bool hasUnit = unitAt + 1 == last && unit != std::string_view::npos;
  const std::size_t shift = hasUnit ? 10 * (unit + 1) : 0;
  if (error != std::errc() || (unitAt != last && !hasUnit) || number > (most >> shift) || number << shift < least) {
    throw Error(vm::concat("Invalid ", what, " size: ", flag));
  }
  return number << shift;
}

}  // namespace

std::string_view RuntimeFlags::help() {
  return R"(Where the classes are, as for java:
  -cp, -classpath, --class-path PATH   folders, jars, WARs and dir/*, between colons; the default is CLASSPATH
  --location URL                       also search file:, jar:, http:, https: or sqlite:FILE; repeatable
  --key-file FILE                      the 32 bytes that decrypt jars made by `classload encrypt`
  --java-home FOLDER                   the JDK; the default is JAVA_HOME, then the java on PATH
  -Xbootclasspath/a:PATH               append to the bootstrap loader's path
  -Djava.ext.dirs=FOLDERS              folders whose jars the platform loader searches
  --add-modules MODULE,...             resolve further modules of the JDK, or ALL-SYSTEM
  --add-exports, --add-opens MODULE/PACKAGE=ALL-UNNAMED
  --enable-preview                     accept classes that use preview features
  -DNAME=VALUE, -ea, -da, -esa, -dsa   system properties and assertions
  -XmxSIZE, -XssSIZE                   limits on the heap and on each stack, such as 64m
  -Xverify:all                         verify the JDK's own classes too
  @FILE                                read arguments from a file
)";
}

bool RuntimeFlags::accept(const std::string& word, Arguments& rest) {
  return acceptWithValue(word, rest) || acceptJoined(word);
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
  } else if (word.starts_with("-Xmx") || word.starts_with(kMaxHeapSize)) {
    options_.limits.heapBytes = sizeIn(word, "maximum heap", 1, SIZE_MAX);
  } else if (word.starts_with("-Xss")) {
    options_.limits.stackBytes = sizeIn(word, "thread stack", 0, kLargestStack);
  } else if (word == "--enable-preview") {
    options_.enablePreview = true;
  } else if (word == "-Xverify:all") {
    options_.verifyJdk = true;
  } else if (std::count(kAssertionFlags.begin(), kAssertionFlags.end(), word.substr(0, word.find(':'))) != 0) {
    options_.assertions.push_back(word);
  } else {
    return std::any_of(std::begin(kIdleFlags), std::end(kIdleFlags), [&](auto idle) { return word.starts_with(idle); });
  }
  return true;
}

void RuntimeFlags::setProperty(const std::string& definition) {
  const std::size_t equals = definition.find('=');
  const std::string name = definition.substr(0, equals);
  const std::string value = equals != std::string::npos ? definition.substr(equals + 1) : "";
  if (name == "java.class.path") {
    classPath_ = value;
    return;
  }
  if (name == "java.ext.dirs" && !value.empty()) options_.extensionPath = ClassPath::parse(value);
  options_.properties[name] = value;
}

bool RuntimeFlags::namesClasses() const { return classPath_ || !locations_.empty() || classPathVariable() != nullptr; }

Runtime::Options RuntimeFlags::options() const {
  if (classPath_) return optionsWith(ClassPath::parse(*classPath_));
  const char* variable = classPathVariable();
  return optionsWith(locations_.empty() && variable != nullptr ? ClassPath::parse(variable) : ClassPath());
}

Runtime::Options RuntimeFlags::optionsForJar(const std::string& jar) const { return optionsWith({jar}); }

Runtime::Options RuntimeFlags::optionsWith(ClassPath path) const {
  for (const std::string& location : locations_) path.add(location);
  path = path.with(http::urls()).with(sqlite::urls());
  if (!keyFile_.empty()) path = path.with(crypto::decryption(crypto::Key::fromFile(keyFile_)));
  Runtime::Options options = options_;
  options.classPath = path.with(crypto::signatures());
  return options;
}

}  // namespace classload::cli
