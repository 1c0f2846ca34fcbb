#include "api/runtime_parts.hpp"

#include <cstdlib>
#include "heap/heap_share.hpp"

#include "api/extension.hpp"
#include "api/refused_properties.hpp"
#include "jdk/builtin_core.hpp"
#include "jdk/io/file_guard.hpp"
#include "jdk/jdk.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {
namespace {

/// Fills in the limits on memory. It takes a few system calls to learn how much there is, so that is done once.
const Limits& withMemoryDefaults(Limits& limits, const VmFlags& flags) {
  if (limits.heapBytes != 0 && limits.classBytes != 0) return limits;
  const std::uint64_t memory = os::usableMemory(flags.cgroups);
  if (limits.heapBytes == 0) limits.heapBytes = HeapShare().of(memory);
  if (limits.classBytes == 0) limits.classBytes = memory / 4;
  return limits;
}

HeapSettings heapSettingsFor(const Limits& limits, const VmFlags& flags) {
  const char* stress = std::getenv("CLASSLOAD_GC_STRESS");  // NOLINT(concurrency-mt-unsafe)
  return {.limitBytes = limits.heapBytes,
          .stressInterval = stress != nullptr ? std::strtoul(stress, nullptr, 10) : 0,
          .onExhausted = flags.onHeapExhausted};
}

BootLayerSettings bootLayerSettingsFor(const Runtime::Options& options, const VmFlags& flags) {
  const std::size_t slash = options.mainModule.find('/');
  if (slash == 0 || (slash != std::string::npos && slash + 1 == options.mainModule.size())) {
    throw Error(concat("the main module must be MODULE or MODULE/CLASS, not \"", options.mainModule, '"'));
  }
  return {.modulePath = options.modulePath,
          .mainModule = options.mainModule.substr(0, slash),
          .mainClass = slash == std::string::npos ? "" : options.mainModule.substr(slash + 1),
          .addModules = itemsOf(options.addModules),
          .limitModules = itemsOf(options.limitModules),
          .patches = options.patchModules,
          .flags = {options.addReads, options.addExports, options.addOpens},
          .onWarning = flags.onModuleWarning};
}

/// The properties in which `java` tells a program of its module flags.
void addModuleProperties(const Loaders& loaders, std::map<std::string, std::string>& properties) {
  const BootLayerSettings& settings = loaders.settings().modules;
  if (!settings.modulePath.empty()) properties["jdk.module.path"] = settings.modulePath.text();
  if (settings.mainModule.empty()) return;
  properties["jdk.module.main"] = settings.mainModule;
  properties["jdk.module.main.class"] = loaders.modules().mainClass();
}

LoaderSettings loaderSettingsFor(const Runtime::Options& options, const VmFlags& flags) {
  LoaderSettings settings{.bootAppend = options.bootAppend,
                          .extensionPath = options.extensionPath,
                          .classPath = options.classPath,
                          .previewEnabled = options.enablePreview,
                          .verifyJdk = options.verifyJdk,
                          .modules = bootLayerSettingsFor(options, flags),
                          .jars = JarSettings::from(options.properties),
                          .onVerifyError = flags.onVerifyError,
                          .classBytes = options.limits.classBytes};
  try {
    if (options.core != Core::BuiltIn) settings.jdk = JdkHome::find(options.javaHome);
  } catch (const Error& missing) {
    if (options.core == Core::Jdk || !options.javaHome.empty()) throw;
    settings.coreReason = missing.what();
  }
  if (!settings.jdk) settings.core = builtInCore();
  if (settings.jdk) settings.mayHaveResource = mayHaveResource;
  return settings;
}

void enterForExtension(const std::shared_ptr<ThreadRegistry>& threadRegistry, FunctionRef<void(Thread&)> work) {
  const HostCall call(threadRegistry);
  work(call.thread());
  call.throwIfStopped();
}

}  // namespace

RuntimeParts::RuntimeParts(Runtime::Options options, const VmFlags& flags)
    : heap_(heapSettingsFor(withMemoryDefaults(options.limits, flags), flags)),
      threads_(world_, options.limits, std::move(options.onUncaught)),
      hostReferences_(threads_.threadRegistry()),
      shutdownGrace_(options.shutdownGrace) {
  const std::vector<std::shared_ptr<const Extension>> extensions = std::move(options.extensions);
  for (const std::shared_ptr<const Extension>& extension : extensions) {
    if (!extension) throw Error("one of Options::extensions is null");
    extension->complete(options);
  }
  refuseUnsupportedProperties(options.properties);
  world_.install(*this);
  world_.install(heap_);
  world_.install<Engine>(engine_);
  world_.install<Executor>(interpreter_);
  world_.install(strings_);
  world_.install(threads_);
  loaders_ = std::make_unique<Loaders>(world_, loaderSettingsFor(options, flags));
  heap_.addParticipant(strings_);
  heap_.addParticipant(hostReferences_);
  heap_.addParticipant(hostObjects_);
  heap_.addParticipant(*loaders_);
  makeLibrary(options, flags);
  world_.install(*library_);
  for (const std::shared_ptr<const Extension>& extension : extensions) {
    extensions_.push_back(extension->install({world_, javaVersion_ != 0, enterForExtension}));
  }
}

RuntimeParts::~RuntimeParts() { threads_.close(); }

void RuntimeParts::makeLibrary(Runtime::Options& options, const VmFlags& flags) {
  const std::optional<JdkHome>& jdk = loaders_->settings().jdk;
  if (!jdk) {
    library_ = makeBuiltInLibrary();
    return;
  }
  javaHome_ = jdk->home;
  javaVersion_ = jdk->feature;
  options.properties.try_emplace("java.class.path", options.classPath.text());
  addModuleProperties(*loaders_, options.properties);
  library_ = std::make_unique<Jdk>(world_, JdkSettings{.javaHome = javaHome_,
                                                       .version = javaVersion_,
                                                       .properties = std::move(options.properties),
                                                       .permissions = std::move(options.permissions),
                                                       .out = std::move(options.out),
                                                       .err = std::move(options.err),
                                                       .assertionFlags = std::move(options.assertions),
                                                       .limitsStacks = options.limits.stackBytes != 0,
                                                       .openFilesLimit = options.limits.openFiles,
                                                       .outputLimit = options.limits.outputBytes,
                                                       .flags = flags});
}

}  // namespace classload::vm
