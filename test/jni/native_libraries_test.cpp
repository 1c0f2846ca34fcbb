#include <classload/classload.hpp>
#include <classload/jni.hpp>
#include <classload/testing/sources.hpp>

#include <array>
#include <atomic>
#include <thread>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/runnable_jdks.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

std::string guestLibrary() { return buildPath("test/libguest.so"); }

Runtime::Options withJni(const std::string& jdk) {
  return {.javaHome = jdk, .permissions = {.nativeLibraries = true}, .extensions = {jni::extension()}};
}

std::shared_ptr<ClassLoader> guestLoader(Runtime& runtime) {
  static const std::shared_ptr<const ByteSource> kClasses =
      testing::compileJava({{"Guest", readFile(sourcePath("test/jni/java/Guest.java"))}});
  return UrlClassLoader::create("guest", runtime.systemLoader(), {kClasses});
}

Class withLibrary(const std::shared_ptr<ClassLoader>& loader) {
  Class guest = loader->loadClass("Guest");
  guest.callStatic("load", guestLibrary());
  return guest;
}

std::string loadingError(const std::shared_ptr<ClassLoader>& loader, const std::string& path = guestLibrary()) {
  try {
    loader->loadClass("Guest").callStatic("load", path);
    return "none";
  } catch (const UnsatisfiedLinkError& error) {
    return error.message();
  }
}

bool isMapped(std::string_view file) { return readFile("/proc/self/maps").find(file) != std::string::npos; }

struct OnEachJdk {
  std::string jdk = GENERATE(from_range(runnableJdks()));
};

}  // namespace

TEST_CASE("loading a library says whether the permission or the component is missing") {
  Runtime neither;
  CHECK_THAT(loadingError(guestLoader(neither)),
             EndsWith("need the permission nativeLibraries and the component classload::jni in Options::extensions"));
  Runtime permitted({.permissions = {.nativeLibraries = true}});
  CHECK_THAT(loadingError(guestLoader(permitted)),
             EndsWith("need the component classload::jni in Options::extensions"));

  Runtime extended({.extensions = {jni::extension(), jni::extension()}});
  std::vector<std::string> refused;
  const Subscription log = extended.subscribe([&](const Event& event) {
    if (event.kind == EventKind::Refused) refused.push_back(event.location);
  });
  CHECK_THAT(loadingError(guestLoader(extended)), EndsWith("need the permission nativeLibraries"));
  CHECK(refused == std::vector{guestLibrary()});
  CHECK_THROWS_AS(Runtime({.extensions = {nullptr}}), Error);
}

TEST_CASE("a plug-in needs the permission itself") {
  Runtime runtime(withJni(""));
  const Plugin without(guestLoader(runtime));
  CHECK_THAT(loadingError(without.loader()), EndsWith("need the permission nativeLibraries"));
  const Plugin with(guestLoader(runtime), {.permissions = {.nativeLibraries = true}});
  CHECK(withLibrary(with.loader()).callStatic<int>("answer") == 42);
  CHECK_THROWS_AS(without.loader()->loadClass("Guest").callStatic("answer"), UnsatisfiedLinkError);
}

TEST_CASE("the JDK's own libraries stay unloaded") {
  Runtime runtime(withJni(""));
  const auto loader = guestLoader(runtime);
  loader->loadClass("Guest").callStatic("loadNamed", "net");
  CHECK(loadingError(loader, runtime.javaHome() + "/lib/server/libjvm.so") == "none");
  CHECK_THAT(loadingError(loader, buildPath("test/libneeds_jvm.so")),
             EndsWith("is linked to the JDK's own libjvm.so, which classload does not load"));
  CHECK_FALSE(isMapped("/libnet.so"));
  CHECK_FALSE(isMapped("/libjvm.so"));
}

TEST_CASE("a method can be called once its library is loaded, and the host's binding comes first") {
  Runtime runtime(withJni(""));
  const auto loader = guestLoader(runtime);
  CHECK_THROWS_AS(loader->loadClass("Guest").callStatic("answer"), UnsatisfiedLinkError);
  Class guest = withLibrary(loader);
  CHECK(guest.callStatic<int>("answer") == 42);
  guest.bindNative("answer", [] { return 7; });
  CHECK(guest.callStatic<int>("answer") == 7);
}

TEST_CASE("a library belongs to one loader in all Runtimes, and goes with its Runtime") {
  Runtime second(withJni(""));
  std::array<int, 1> unloads{};
  {
    std::optional<SharedBuffer> counter;
    Runtime first(withJni(""));
    counter.emplace(first, std::as_writable_bytes(std::span<int>(unloads)));
    const Class guest = withLibrary(guestLoader(first));
    guest.callStatic("countUnloadsIn", counter->object());
    guest.callStatic("leakClass");
    CHECK_THAT(loadingError(guestLoader(second)), EndsWith("already loaded in another classloader"));
  }
  CHECK(unloads[0] == 1);
  CHECK_FALSE(isMapped("/libguest.so"));
  CHECK(withLibrary(guestLoader(second)).callStatic<int>("answer") == 42);
}

TEST_CASE_METHOD(OnEachJdk, "a global reference keeps a loader until its plug-in is stopped") {
  Runtime runtime(withJni(jdk));
  std::array<int, 1> unloads{};
  const SharedBuffer counter(runtime, std::as_writable_bytes(std::span<int>(unloads)));
  for (int round = 0; round < 3; ++round) {
    Plugin plugin(guestLoader(runtime), {.permissions = {.nativeLibraries = true}});
    withLibrary(plugin.loader()).callStatic("countUnloadsIn", counter.object());
    CHECK(unloads[0] == round);
    plugin.loader()->loadClass("Guest").callStatic("leakClass");
    plugin.stop();
  }
  runtime.collect();
  CHECK(unloads[0] == 3);

  std::weak_ptr<ClassLoader> plain;
  {
    const auto loader = guestLoader(runtime);
    withLibrary(loader).callStatic("leakClass");
    plain = loader;
  }
  runtime.collect();
  CHECK_THAT(runtime.whyAlive(plain), StartsWith("a global reference of a native library"));
}

TEST_CASE_METHOD(OnEachJdk, "a stop under native code is pending there, and still ends the call") {
  Runtime::Options options = withJni(jdk);
  options.limits.instructions = 2'000'000;
  Runtime runtime(options);
  Class guest = withLibrary(guestLoader(runtime));
  guest.bindNative("ofTheHost", [] { throw std::domain_error("of the host"); });
  CHECK_THROWS_AS(guest.callStatic("stubborn", "spin"), LimitExceeded);
  CHECK_THROWS_AS(guest.callStatic("stubborn", "nothing"), LimitExceeded);
  CHECK_THROWS_AS(guest.callStatic("stubborn", "exit"), ExitRequested);
  CHECK_THROWS_AS(guest.callStatic("stubborn", "host"), std::domain_error);
  CHECK(guest.callStatic<int>("stopsSeen") == 4);
}

TEST_CASE_METHOD(OnEachJdk, "a plug-in's limits hold on a thread that its library attaches") {
  Runtime runtime(withJni(jdk));
  std::exception_ptr reported;
  const Plugin plugin(guestLoader(runtime),
                      {.limits = {.instructions = 2'000'000},
                       .permissions = {.nativeLibraries = true},
                       .onUncaught = [&](std::exception_ptr error) { reported = std::move(error); }});
  const Class guest = withLibrary(plugin.loader());
  guest.callStatic("spinOnNativeThread");
  CHECK(guest.callStatic<int>("stopsSeen") == 1);
  REQUIRE(reported);
  CHECK_THROWS_AS(std::rethrow_exception(reported), LimitExceeded);
}

TEST_CASE("a thread stays attached until a thread-local destructor of its library detaches it") {
  Runtime runtime(withJni(""));
  CHECK(withLibrary(guestLoader(runtime)).callStatic<bool>("isAttachedInDestructor"));
}

TEST_CASE("endless recursion through native code is a StackOverflowError") {
  Runtime::Options options = withJni("");
  options.limits.stackBytes = 256 << 10;  // ThreadSanitizer can follow only 65,536 nested calls
  Runtime runtime(options);
  CHECK_THROWS_WITH(withLibrary(guestLoader(runtime)).callStatic("recurse"),
                    StartsWith("java.lang.StackOverflowError"));
}

TEST_CASE("the end of a plug-in or of the Runtime ends Java code on a library's own thread") {
  const bool endsRuntime = GENERATE(false, true);
  std::optional<Runtime> runtime(withJni(""));
  Plugin plugin(guestLoader(*runtime), {.permissions = {.nativeLibraries = true}});
  Class guest = withLibrary(plugin.loader());
  std::atomic<bool> hasBegun = false;
  guest.bindNative("ofTheHost", [&] { hasBegun = true; });
  bool wasStopped = false;
  std::thread caller([&] {
    try {
      guest.callStatic("announceAndSpin");
    } catch (const std::exception&) {
      wasStopped = true;
    }
  });
  while (!hasBegun) std::this_thread::yield();
  if (endsRuntime) {
    runtime.reset();
  } else {
    plugin.stop(std::chrono::milliseconds(50));
  }
  caller.join();
  CHECK(wasStopped);
}

TEST_CASE("native code that blocks holds up no collection") {
  Runtime runtime(withJni(""));
  const Class guest = withLibrary(guestLoader(runtime));
  std::array<int, 2> flags{};
  const SharedBuffer shared(runtime, std::as_writable_bytes(std::span<int>(flags)));
  std::thread caller([&] { guest.callStatic("block", shared.object()); });
  while (std::atomic_ref(flags[0]) == 0) std::this_thread::yield();
  runtime.collect();
  CHECK(std::atomic_ref(flags[1]).exchange(1) == 0);
  caller.join();
}

}  // namespace classload::test
