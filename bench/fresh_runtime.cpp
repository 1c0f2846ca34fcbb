// What one test of loader semantics costs: on the built-in core, and just to start HotSpot through JNI.
#include <benchmark/benchmark.h>
#include <sys/wait.h>
#include <unistd.h>

#include <classload/classload.hpp>
#include <classload/testing/testing.hpp>

#include <array>

#include "hotspot.hpp"

namespace classload::testing {
namespace {

// Writing the classes and destroying the Runtime are timed too.
void builtInRuntimeWithTwoLoaders(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    const Runtime runtime{{.core = Core::BuiltIn}};
    const auto common = UrlClassLoader::create("common", runtime.systemLoader(),
                                               {sourceOf({ClassBuilder("t.Base").staticField("n", 1)})});
    const auto web = UrlClassLoader::create("web", common, {sourceOf({ClassBuilder("t.Page")})});
    if (web->loadClass("t.Base").getStatic<int>("n") != 1) state.SkipWithError("the initializer did not run");
  }
}
BENCHMARK(builtInRuntimeWithTwoLoaders)->Unit(benchmark::kMicrosecond)->UseRealTime();

// A process gets one HotSpot for life, so each start is in a child, which reports as soon as it has one.
void hotSpotThroughJni(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    std::array<int, 2> channel{};
    if (pipe(channel.data()) != 0) return state.SkipWithError("no pipe");
    bool started = false;
    const pid_t child = fork();
    if (child == 0) {
      started = bench::startHotSpot(".") != nullptr;
      _exit(write(channel[1], &started, 1) == 1 ? 0 : 1);
    }
    close(channel[1]);
    if (read(channel[0], &started, 1) != 1 || !started) state.SkipWithError("HotSpot did not start");
    state.PauseTiming();
    close(channel[0]);
    waitpid(child, nullptr, 0);
    state.ResumeTiming();
  }
}
BENCHMARK(hotSpotThroughJni)->Unit(benchmark::kMicrosecond)->UseRealTime();

}  // namespace
}  // namespace classload::testing
