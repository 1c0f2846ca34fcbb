// Stops one plug-in at random points while a neighbour does the same work on the same shared state.
// CLASSLOAD_STRIKES sets the number of strikes on each JDK, and CLASSLOAD_SEED the seed.

#include <cmath>
#include <future>
#include <random>

#include "plugins/tenants.hpp"

namespace classload::test {
namespace {

/// What the host throws into the struck plug-in.
struct Blow {};

/// Few enough that the JDK's and the libraries' first steps are struck too.
constexpr std::size_t kStrikesPerRuntime = 250;
constexpr std::size_t kStrikesPerPlugin = 9;

class StrikeSite {
 public:
  explicit StrikeSite(const std::string& javaHome) : runtime_({.javaHome = javaHome, .classPath = sharedPath()}) {
    choresOf(neighbour_).bindNative("visitHost", [] {});
  }

  std::vector<std::string> chores() const { return choresOf(neighbour_).callStatic<std::vector<std::string>>("names"); }

  void replaceStruckPlugin() {
    struck_ = makePlugin(runtime_, "struck", {choreClasses()}, {.onUncaught = [](const std::exception_ptr&) {}});
    choresOf(*struck_).bindNative("visitHost", [this] {
      if (--visitsUntilBlow_ == 0) throw Blow();
    });
  }

  /// Repeats the chore in the struck plug-in until a limit or the host's exception ends it.
  void strike(const std::string& chore, std::mt19937& random) {
    const auto upTo = [&](double most) {
      return std::exp(std::uniform_real_distribution(0.0, std::log(most))(random));
    };
    const Class type = choresOf(*struck_);
    Limits limits{.callTime = std::chrono::microseconds(std::lround(upTo(20'000)))};
    const unsigned kind = random() % 4;
    if (kind < 2)
      limits = {.instructions = static_cast<std::uint64_t>(upTo(300'000)), .callTime = std::chrono::seconds(1)};
    if (kind == 2) limits.callTime = std::chrono::seconds(1);
    visitsUntilBlow_ = kind == 2 ? std::lround(upTo(100)) : -1;
    try {
      const CallScope scope(runtime_, {.limits = limits});
      type.callStatic("repeat", chore);
    } catch (const LimitExceeded&) {  // NOLINT(bugprone-empty-catch)
    } catch (const Blow&) {           // NOLINT(bugprone-empty-catch)
    } catch (const JavaException& error) {
      // A task of its own was struck on a pool, or an initializer of its own was cut short.
      const std::string_view text = error.what();
      if (text.find("java.lang.Error") == std::string_view::npos && text.find("cut short") == std::string_view::npos)
        throw;
      replaceStruckPlugin();
    }
    visitsUntilBlow_ = -1;
  }

  /// What goes wrong when the neighbour does the chore; empty if nothing does.
  std::string runNeighbour(const std::string& chore) {
    try {
      const CallScope scope(runtime_,
                            {.limits = {.callTime = std::chrono::minutes(1)}});  // turns a hang into a failure
      choresOf(neighbour_).callStatic("run", chore);
      return {};
    } catch (const Error& error) {
      return error.what();
    }
  }

 private:
  static const std::vector<std::string>& libraries() {
    static const std::vector<std::string> kNames{"jackson-core", "jackson-databind", "jackson-annotations", "h2"};
    return kNames;
  }
  static std::shared_ptr<const ByteSource> commonClasses() {
    static const auto kClasses = javaClasses("Commons", libraries());
    return kClasses;
  }
  static std::shared_ptr<const ByteSource> choreClasses() {
    static const auto kClasses = javaClasses("Chores", libraries(), {commonClasses()});
    return kClasses;
  }
  static ClassPath sharedPath() {
    ClassPath path{commonClasses()};
    for (const std::string& library : libraries()) path.add(libraryJar(library));
    return path;
  }
  static Class choresOf(const Plugin& plugin) { return plugin.loader()->loadClass("Chores"); }

  std::atomic<long> visitsUntilBlow_ = -1;
  Runtime runtime_;
  Plugin neighbour_ = makePlugin(runtime_, "neighbour", {choreClasses()});
  std::optional<Plugin> struck_;
};

TEST_CASE("a neighbour's work goes on wherever a stop strikes", "[long]") {
  const std::string jdk = GENERATE(from_range(runnableJdks()));
  const std::size_t strikes = numberInEnvironment("CLASSLOAD_STRIKES", 54);
  const std::size_t seed = numberInEnvironment("CLASSLOAD_SEED", 1);
  std::mt19937 random(seed);
  std::optional<StrikeSite> site;
  std::vector<std::string> chores;
  for (std::size_t strike = 0; strike < strikes; ++strike) {
    if (strike % kStrikesPerRuntime == 0) chores = site.emplace(jdk).chores();
    if (strike % kStrikesPerRuntime % kStrikesPerPlugin == 0) site->replaceStruckPlugin();
    if (strike % chores.size() == 0) std::shuffle(chores.begin(), chores.end(), random);
    const std::string& chore = chores[strike % chores.size()];
    CAPTURE(jdk, seed, strike, chore);

    std::atomic<bool> isStruck = false;
    // Half of the time the struck plug-in is the first to get to whatever has to be initialized.
    const bool joinsIn = random() % 2 == 0;
    auto neighbour = std::async(joinsIn ? std::launch::async : std::launch::deferred, [&] {
      std::string failure;
      while (!isStruck && failure.empty()) failure = site->runNeighbour(chore);
      return failure.empty() ? site->runNeighbour(chore) : failure;
    });
    CHECK_NOTHROW(site->strike(chore, random));
    isStruck = true;
    const std::string failure = neighbour.get();
    REQUIRE(failure == "");  // NOLINT(readability-container-size-empty): this way, Catch2 shows the text
  }
}

}  // namespace
}  // namespace classload::test
