#include <classload/sources.hpp>

#include <array>
#include <boost/filesystem/operations.hpp>
#include <chrono>
#include <csignal>
#include <cstdio>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "source/manifest.hpp"
#include "source/url.hpp"

namespace classload::cli {
namespace {

constexpr std::string_view kUsage = R"(Run a Java program, with no JVM
Usage: classload run [FLAGS] CLASS [ARGUMENTS]
       classload run [FLAGS] -jar FILE [ARGUMENTS]

  -verbose:class                       print each class as it is loaded or unloaded
  --trace FILE                         write loading and initialization as a Chrome trace, for Perfetto
  -version                             print the JDK in use

)";

struct Launch {
  RuntimeFlags flags;
  /// The main class, or with -jar the file.
  std::string target;
  std::string traceFile;
  bool isJar = false;
  bool isVerbose = false;
  bool wantsHelp = false;
  bool wantsVersion = false;
};

Launch readLaunch(Arguments& arguments) {
  Launch launch;
  while (!arguments.empty()) {
    const std::string word = arguments.take();
    if (!word.starts_with('-')) {
      launch.target = word;
      break;
    }
    if (word == "-jar") {
      launch.isJar = true;
    } else if (word == "--trace" || word.starts_with("--trace=")) {
      launch.traceFile = word == "--trace" ? arguments.takeValueOf(word) : word.substr(word.find('=') + 1);
    } else if (word == "-verbose:class" || word == "-verbose" || word.starts_with("-Xlog:class+load")) {
      launch.isVerbose = true;
    } else if (word == "--help" || word == "-help" || word == "-h" || word == "-?") {
      launch.wantsHelp = true;
    } else if (word == "-version" || word == "--version") {
      launch.wantsVersion = true;
    } else if (!launch.flags.accept(word, arguments)) {
      throw Error(vm::concat("Unrecognized option: ", word, "\n`classload run --help` lists the options."));
    }
  }
  return launch;
}

std::shared_ptr<const vm::Manifest> manifestOf(const std::string& file, const ClassPath& path) {
  boost::system::error_code missing;
  if (!boost::filesystem::exists(file, missing)) throw Error("Unable to access jarfile " + file);
  try {
    std::shared_ptr<const ByteSource> jar = std::make_shared<JarSource>(file);
    for (const SourceHook& hook : path.hooks()) {
      if (hook.wrap) jar = hook.wrap(jar);
    }
    return vm::Manifest::of(*jar);
  } catch (const SourceError& error) {
    throw Error(vm::concat("Invalid or corrupt jarfile ", file, '\n', error.what()));
  }
}

/// Add-Exports and Add-Opens list "MODULE/PACKAGE" between blanks.
void addPackagesListed(const vm::Manifest& manifest, std::string_view attribute, std::vector<std::string>& flags) {
  for (const std::string& package : splitArgumentFile(manifest.main().get(attribute).value_or(""))) {
    if (package.find('/') != std::string::npos) flags.push_back(package + "=ALL-UNNAMED");
  }
}

/// Returns the jar's main class.
std::string applyManifest(const std::string& jar, Runtime::Options& options) {
  const std::shared_ptr<const vm::Manifest> manifest = manifestOf(jar, options.classPath);
  if (!manifest || manifest->mainClass().empty()) throw Error("no main manifest attribute, in " + jar);
  addPackagesListed(*manifest, "Add-Exports", options.addExports);
  addPackagesListed(*manifest, "Add-Opens", options.addOpens);
  return manifest->mainClass();
}

/// A jar or a folder by its URL, as HotSpot names it.
std::string sourceOf(const Event& event) {
  if (event.location.empty()) return event.loaderName;
  boost::system::error_code notOnDisk;
  const boost::filesystem::path file = boost::filesystem::canonical(event.location, notOnDisk);
  if (notOnDisk) return event.location;
  return vm::concat("file:", vm::encodeUrlPath(file.string()), is_directory(file, notOnDisk) ? "/" : "");
}

/// In the form of HotSpot's log, which scripts look for.
Subscription logClasses(Runtime& runtime) {
  return runtime.subscribe([start = std::chrono::steady_clock::now()](const Event& event) {
    if (event.kind != EventKind::Defined && event.kind != EventKind::Unloaded) return;
    std::array<char, 32> uptime{};
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::snprintf(uptime.data(), uptime.size(), "[%.3fs]", elapsed.count());
    const std::string news = event.kind == EventKind::Defined
                                 ? vm::concat("[class,load] ", event.className, " source: ", sourceOf(event))
                                 : "[class,unload] unloading class " + event.className;
    printOut(vm::concat(uptime.data(), "[info]", escaped(news), '\n'));
  });
}

}  // namespace

int run(Arguments arguments) {
  const Launch launch = readLaunch(arguments);
  if (launch.wantsVersion) {
    const Runtime runtime(launch.flags.options());
    printOut(
        vm::concat("classload " CLASSLOAD_VERSION " on JDK ", runtime.javaVersion(), " at ", runtime.javaHome(), '\n'));
    return 0;
  }
  if (launch.wantsHelp || launch.target.empty()) {
    (launch.wantsHelp ? printOut : printError)(
        vm::concat(kUsage, RuntimeFlags::help(),
                   "\nExample:\n  classload run -cp 'classes:lib/*' -Dmode=fast acme.Main input.txt\n"));
    return launch.wantsHelp ? 0 : 1;
  }

  Runtime::Options options = launch.isJar ? launch.flags.optionsForJar(launch.target) : launch.flags.options();
  if (options.classPath.empty()) options.classPath.add(".");
  const std::string mainClass = launch.isJar ? applyManifest(launch.target, options) : launch.target;
  const std::vector<std::string> programArguments = arguments.takeRest();
  std::string commandLine = launch.target;
  for (const std::string& argument : programArguments) commandLine += ' ' + argument;
  options.properties.try_emplace("sun.java.command", commandLine);
  options.permissions = Permissions::all();
  options.out = printOut;
  options.err = printError;
  // As under java, a program whose reader has gone runs on.
  std::signal(SIGPIPE, SIG_IGN);

  Runtime runtime(std::move(options));
  const Subscription log = launch.isVerbose ? logClasses(runtime) : Subscription();
  const TraceFile trace(runtime, launch.traceFile);
  const int status = runtime.runMain(mainClass, programArguments);
  trace.write();
  exitNow(status);
}

}  // namespace classload::cli
