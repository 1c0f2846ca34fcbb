// What a host pays for each call, lookup and new plug-in. It runs in the folder that holds plugin.jar.
#include <benchmark/benchmark.h>

#include <classload/classload.hpp>

#include "hotspot.hpp"

namespace classload::bench {
namespace {

class OneClassLoader : public ClassLoader {
 public:
  OneClassLoader(std::shared_ptr<ClassLoader> parent, Bytes bytes)
      : ClassLoader("plugin", std::move(parent)), bytes_(std::move(bytes)) {}

  Class define() { return defineClass("bench.Plugin", bytes_); }

 private:
  Bytes bytes_;
};

const Runtime& sharedRuntime() {
  static const Runtime runtime{{.core = Core::Jdk, .classPath = {"plugin.jar"}}};
  return runtime;
}

void callThroughMethod(benchmark::State& state) {
  const Method add = sharedRuntime().systemLoader()->loadClass("bench.Plugin").method("add");
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(add.call<int>(1, 2));
}
BENCHMARK(callThroughMethod)->UseRealTime();

// It has a Runtime of its own, so that the other rows are those of a host that uses no Plugin.
void callIntoPlugin(benchmark::State& state) {
  static const Runtime runtime{{.core = Core::Jdk}};
  static const Plugin plugin{UrlClassLoader::create("plugin", runtime.systemLoader(), {"plugin.jar"})};
  const Method add = plugin.loader()->loadClass("bench.Plugin").method("add");
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(add.call<int>(1, 2));
}
BENCHMARK(callIntoPlugin)->UseRealTime();

void loadLoadedClass(benchmark::State& state) {
  const std::shared_ptr<ClassLoader> loader = sharedRuntime().systemLoader();
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(loader->loadClass("bench.Plugin"));
}
BENCHMARK(loadLoadedClass)->UseRealTime()->Threads(1)->Threads(2);

// Unloading is timed too: it happens as the loaders pile up.
void pluginInNewLoader(benchmark::State& state) {
  const std::shared_ptr<ClassLoader> parent = sharedRuntime().systemLoader();
  const Bytes bytes = JarSource("plugin.jar").read("bench/Plugin.class").value();
  for ([[maybe_unused]] auto iteration : state) {
    if (std::make_shared<OneClassLoader>(parent, bytes)->define().callStatic<int>("answer") != 42) {
      state.SkipWithError("a wrong answer");
    }
  }
}
BENCHMARK(pluginInNewLoader)->UseRealTime();

void callThroughJni(benchmark::State& state) {
  static JNIEnv* const java = startHotSpot("plugin.jar");
  if (java == nullptr) return state.SkipWithError("HotSpot did not start");
  jclass type = java->FindClass("bench/Plugin");
  jmethodID add = java->GetStaticMethodID(type, "add", "(II)I");
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(java->CallStaticIntMethod(type, add, 1, 2));
}
BENCHMARK(callThroughJni)->UseRealTime();

}  // namespace
}  // namespace classload::bench
