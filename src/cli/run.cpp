#include <unistd.h>

#include <classload/jit.hpp>
#include <classload/jni.hpp>

#include <array>
#include <boost/filesystem/operations.hpp>
#include <chrono>
#include <cstdio>
#include <mutex>

#include "api/runtime_with_flags.hpp"
#include "base/ascii.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/launch.hpp"
#include "cli/main_jar.hpp"
#include "cli/program_signals.hpp"

namespace classload::cli {
namespace {

constexpr std::string_view kUsage = R"(Run a Java program, with no JVM
Usage: classload run [FLAGS] CLASS [ARGUMENTS]
       classload run [FLAGS] -jar FILE [ARGUMENTS]
       classload run [FLAGS] -m MODULE[/CLASS] [ARGUMENTS]

  -javaagent:JAR[=OPTIONS]             start a Java agent before the program
  -verbose:class                       print each class as it is loaded or unloaded
  --trace FILE                         write loading and initialization as a Chrome trace, for Perfetto
  --force                              let the trace replace a file that is no trace
  -version                             print the JDK in use, and whether hot code is compiled

)";

/// Returns the jar's main class.
std::string applyManifest(const std::string& jar, Runtime::Options& options, std::vector<vm::AgentJar>& agents) {
  const std::shared_ptr<const vm::Manifest> manifest = manifestOfMainJar(jar, options.classPath);
  std::string mainClass = mainClassOf(manifest.get(), jar);
  if (manifest->main().get("Launcher-Agent-Class")) agents.push_back({jar, "", true});
  addPackagesListed(*manifest, options);
  return mainClass;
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
    printLog(vm::concat(uptime.data(), "[info]", escaped(news), '\n'));
  });
}

/// The CLASS of "MODULE/CLASS"; empty if there is only a module.
std::string classNamedIn(const std::string& mainModule) {
  const std::size_t slash = mainModule.find('/');
  return slash == std::string::npos ? "" : mainModule.substr(slash + 1);
}

/// As `java` does it, on standard output. Who required what follows on standard error.
void reportBootLayerFailure(const ModuleError::Parts& failure) {
  printOut(vm::concat("Error occurred during initialization of boot layer\n",
                      indented(vm::concat(failure.javaType, ": ", failure.message), "")));
  if (!failure.cause.empty()) printOut(indented("Caused by: " + failure.cause, ""));
  if (!failure.account.empty()) printError(indented(failure.account, ""));
}

#if CLASSLOAD_HAS_JIT
void addCompiler(const HotSpotFlags& flags, Runtime::Options& options) {
  if (const auto compiler = flags.compilerOptions()) options.extensions.push_back(jit::extension(*compiler));
}

jit::Status compilerStatusOf(const Runtime& runtime) { return jit::status(runtime); }
#else
void addCompiler(const HotSpotFlags& /*flags*/, Runtime::Options& /*options*/) {}

jit::Status compilerStatusOf(const Runtime& /*runtime*/) { return {.whyNot = "this build has no compiler"}; }
#endif

void printVersion(const RuntimeFlags& flags) {
  Runtime::Options options = flags.options();
  addCompiler(flags.hotSpot(), options);
  const Runtime runtime(std::move(options));
  printOut(
      vm::concat("classload " CLASSLOAD_VERSION " on JDK ", runtime.javaVersion(), " at ", runtime.javaHome(), '\n'));
  if (!flags.hotSpot().compilerOptions()) {
    printOut("interpreted mode\n");
  } else if (const jit::Status status = compilerStatusOf(runtime); !status.isCompiling) {
    printOut(vm::concat("interpreted mode: ", status.whyNot, '\n'));
  } else {
    printOut("mixed mode\n");
  }
}

}  // namespace

int run(Arguments arguments) try {
  const Launch launch = Launch::read(arguments);
  if (launch.wantsVersion) {
    printVersion(launch.flags);
    return 0;
  }
  if (launch.wantsHelp || launch.target.empty()) {
    (launch.wantsHelp ? printOut : printError)(
        vm::concat(kUsage, RuntimeFlags::help(),
                   "\nExample:\n  classload run -cp 'classes:lib/*' -Dmode=fast acme.Main input.txt\n"));
    return launch.wantsHelp ? 0 : 1;
  }

  Runtime::Options options = launch.isJar ? launch.flags.optionsForJar(launch.target) : launch.flags.options();
  const bool isModule = !options.mainModule.empty();
  if (options.classPath.empty() && !isModule) {
    launch.flags.checkAgainstUserDir(".");
    options.classPath.add(".");
  }
  std::vector<vm::AgentJar> agents = launch.flags.agents();
  const std::string mainClass = launch.isJar ? applyManifest(launch.target, options, agents) : launch.target;
  const std::vector<std::string> programArguments = arguments.takeRest();
  std::string commandLine = launch.target;
  for (const std::string& argument : programArguments) commandLine += ' ' + argument;
  options.properties.try_emplace("sun.java.command", commandLine);
  options.permissions = Permissions::all();
#if CLASSLOAD_HAS_JNI
  options.extensions.push_back(jni::extension());
#endif
  addCompiler(launch.flags.hotSpot(), options);
  options.out = programOutput(STDOUT_FILENO);
  options.err = programOutput(STDERR_FILENO);

  std::optional<TraceFile> trace;
  // Any thread may end the process, also while the main thread is ending it.
  std::once_flag traceWritten;
  const auto writeTrace = [&] { std::call_once(traceWritten, [&] { trace->write(); }); };
  const auto beforeExit = [&] {
    try {
      if (trace) writeTrace();
    } catch (const Error& error) {
      printError(vm::concat("Error: ", error.what(), '\n'));
    }
  };
  vm::VmFlags flags = launch.flags.hotSpot().vmFlagsForProgram(beforeExit);
  flags.agents = std::move(agents);
  flags.onModuleWarning = printWarning;
  Runtime runtime = vm::RuntimeWithFlags::make(std::move(options), flags);
  const Subscription log = launch.flags.logsClasses() ? logClasses(runtime) : Subscription();
  trace.emplace(runtime, launch.traceFile, launch.force);
  std::optional<ProgramSignals> signals;
  if (launch.flags.hotSpot().handlesSignals()) signals.emplace(runtime, beforeExit);
  const int status = isModule ? runtime.runMainModule(programArguments) : runtime.runMain(mainClass, programArguments);
  // A slip in the class's name must not cost the trace of an earlier run.
  const std::string typedClass = isModule ? classNamedIn(mainClass) : mainClass;
  const bool hasStarted = status == 0 || typedClass.empty() || trace->sawDefinitionOf(vm::dotted(typedClass));
  if (boost::system::error_code absent; hasStarted || !boost::filesystem::is_regular_file(launch.traceFile, absent)) {
    writeTrace();
  }
  exitNow(status);
} catch (const ModuleError& error) {
  reportBootLayerFailure(error.parts());
  return 1;
}

}  // namespace classload::cli
