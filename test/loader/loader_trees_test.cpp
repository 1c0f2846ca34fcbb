#include <atomic>
#include <future>
#include <latch>
#include <map>
#include <random>

#include "support/catch.hpp"
#include "support/small_world.hpp"

namespace classload::test {
namespace {

std::string nameOf(std::size_t number) { return "p.C" + std::to_string(number); }

/// A random tree of loaders, each with some of the same few classes, and what delegation must make of it.
class RandomTree {
 public:
  static constexpr std::size_t kNames = 12;
  static constexpr std::size_t kLoaders = 8;

  RandomTree(const LoaderPtr& root, unsigned seed) {
    std::mt19937 random(seed);
    for (std::size_t index = 0; index < kLoaders; ++index) {
      Node node{.isChildFirst = random() % 2 == 0};
      if (index > 0) node.parent = random() % index;
      Classes classes;
      for (std::size_t name = 0; name < kNames; ++name) {
        if (random() % 3 != 0) continue;
        // A superclass has a lower number, so there is no cycle.
        const std::size_t superclass = name > 0 && random() % 2 == 0 ? random() % name : name;
        node.superclasses[name] = superclass;
        classes.emplace_back(nameOf(name)).staticField("loader", static_cast<int>(index));
        if (superclass != name) classes.back().extends(nameOf(superclass));
      }
      node.loader = loaderOf(std::to_string(index), node.parent ? nodes_[*node.parent].loader : root, classes,
                             node.isChildFirst ? Delegation::ChildFirst : Delegation::ParentFirst);
      nodes_.push_back(std::move(node));
    }
  }

  /// The defining loaders of the class and of its superclasses, or the error.
  std::string actual(std::size_t loader, std::size_t name) const {
    std::string definers;
    const JavaException error = errorOf([&] {
      for (Class type = nodes_[loader].loader->loadClass(nameOf(name)); type.superclass(); type = *type.superclass()) {
        definers += std::to_string(type.getStatic<int>("loader")) + '=' + type.loader()->name() + ' ';
      }
    });
    return error.javaType() == "none" ? definers : error.javaType();
  }

  std::string expected(std::size_t loader, std::size_t name) const {
    std::string definers;
    while (const std::optional<std::size_t> definer = definerOf(loader, name)) {
      definers += std::to_string(*definer) + '=' + std::to_string(*definer) + ' ';
      const std::size_t superclass = nodes_[*definer].superclasses.at(name);
      if (superclass == name) return definers;
      loader = *definer;
      name = superclass;
    }
    return definers.empty() ? "java.lang.ClassNotFoundException" : "java.lang.NoClassDefFoundError";
  }

  /// The requests, in a random order, whose outcome is not the expected one.
  Names disagreements(unsigned seed) const {
    std::mt19937 random(seed);
    Names found;
    for (std::size_t request = 0; request < kNames * kLoaders; ++request) {
      const std::size_t loader = random() % kLoaders;
      const std::size_t name = random() % kNames;
      const std::string outcome = actual(loader, name);
      if (outcome != expected(loader, name))
        found.push_back(nameOf(name) + " from " + std::to_string(loader) + ": " + outcome);
    }
    return found;
  }

 private:
  struct Node {
    bool isChildFirst;
    std::optional<std::size_t> parent{};
    /// For each class that it has; a class's own number stands for Object.
    std::map<std::size_t, std::size_t> superclasses{};
    LoaderPtr loader{};
  };

  std::optional<std::size_t> definerOf(std::size_t loader, std::size_t name) const {
    const Node& node = nodes_[loader];
    const auto own = node.superclasses.contains(name) ? std::optional(loader) : std::nullopt;
    const auto inherited = node.parent ? definerOf(*node.parent, name) : std::nullopt;
    return inherited && !(node.isChildFirst && own) ? inherited : own;
  }

  std::vector<Node> nodes_;
};

/// Runs `work` on several threads at once, and gives each one's result.
template <class Work>
auto onThreads(unsigned count, Work work) {
  std::latch start(count);
  std::vector<std::future<decltype(work(0U))>> threads;
  for (unsigned index = 0; index < count; ++index) {
    threads.push_back(std::async(std::launch::async, [&, index] {
      start.arrive_and_wait();
      return work(index);
    }));
  }
  std::vector<decltype(work(0U))> results;
  results.reserve(count);
  for (auto& thread : threads) results.push_back(thread.get());
  return results;
}

TEST_CASE("random trees of loaders delegate as a simple model does") {
  const unsigned seed = GENERATE(range(0U, 60U));
  CAPTURE(seed);
  const SmallWorld world;
  // On a fresh thread, as ThreadSanitizer's copy of a thread's stack grows with each exception until it overflows.
  const auto results =
      onThreads(1, [&](unsigned /*index*/) { return RandomTree(world.app, seed).disagreements(seed); });
  CHECK(results == std::vector<Names>(1));
}

TEST_CASE("threads that load, initialize and unload through shared and private trees agree with the model") {
  const unsigned seed = GENERATE(range(0U, 8U));
  CAPTURE(seed);
  SmallWorld world;
  const RandomTree shared(world.app, seed);
  const auto results = onThreads(6, [&](unsigned index) {
    Names found = shared.disagreements(index);
    for (unsigned round = 0; round < 3 && found.empty(); ++round) {
      found = RandomTree(world.app, seed + index + round).disagreements(round);
      world.runtime.collect();
    }
    return found;
  });
  CHECK(results == std::vector<Names>(6));
  world.runtime.collect();
  CHECK(world.runtime.registry().loaders().size() == 3 + RandomTree::kLoaders);
}

TEST_CASE("a loader is its host's own object even if another thread looks into it at its first use") {
  SmallWorld world;
  ClassPath longPath{sourceOf({ClassBuilder("t.A")})};  // takes a while to set up, which widens the race
  for (int each = 0; each < 200; ++each) longPath.add(std::to_string(each));
  std::atomic<bool> done = false;
  const auto strangers = onThreads(3, [&](unsigned index) {
    int count = 0;
    while (index > 0 && !done) world.load("t.Absent");  // its error has hints from every loader
    for (int round = 0; index == 0 && round < 1000; ++round) {
      const LoaderPtr loader = UrlClassLoader::create("new", world.app, longPath);
      count += loader->loadClass("t.A").loader() != loader ? 1 : 0;
      world.runtime.collect();
    }
    done = true;
    return count;
  });
  CHECK(strangers == std::vector<int>(3));
}

TEST_CASE("threads that want one class read it once") {
  const SmallWorld world;
  const auto source = std::make_shared<testing::FaultySource>(sourceOf({ClassBuilder("p.A")}));
  const auto loader = UrlClassLoader::create("shared", world.app, {source});
  const auto classes = onThreads(8, [&](unsigned) { return loader->loadClass("p.A"); });
  CHECK(classes == std::vector(8, classes[0]));
  CHECK(source->readCount("p/A.class") == 1);
}

TEST_CASE("two threads that hold each other's loading lock both get the one class") {
  const SmallWorld world;
  const std::array loaders{std::make_shared<ScriptedLoader>("left", world.app),
                           std::make_shared<ScriptedLoader>("right", world.app)};
  // Each loader asks the other, which then defines the class itself; both threads are inside before either asks.
  std::latch bothLocked(2);
  static thread_local bool isNested = false;
  for (const std::size_t side : {0U, 1U}) {
    loaders[side]->policy = [&, side](ScriptedLoader& self, std::string_view name) -> std::optional<Class> {
      if (!std::exchange(isNested, true)) {
        bothLocked.arrive_and_wait();
        loaders[1 - side]->loadClass(name);
      }
      return self.defineClass(name, ClassBuilder("p.A").build());
    };
  }
  const auto classes = onThreads(2, [&](unsigned side) { return loaders[side]->loadClass("p.A"); });
  CHECK(classes[0].loader() == loaders[0]);
  CHECK(classes[1].loader() == loaders[1]);
  CHECK(world.runtime.registry().findAll("p.A").size() == 2);
}

TEST_CASE("two threads that enter a circular hierarchy from both ends both see the circle") {
  const SmallWorld world;
  const auto source = std::make_shared<testing::FaultySource>(
      sourceOf({ClassBuilder("p.Hen").extends("p.Egg"), ClassBuilder("p.Egg").extends("p.Hen")}));
  const auto loader = UrlClassLoader::create("farm", world.app, {source});
  source->blockOn("p/Hen.class");
  source->blockOn("p/Egg.class");
  const auto failureOf = [&](const char* name) { return errorOf([&] { loader->loadClass(name); }).javaType(); };
  auto hen = std::async(std::launch::async, failureOf, "p.Hen");
  auto egg = std::async(std::launch::async, failureOf, "p.Egg");
  source->awaitBlocked(2);
  source->release();
  CHECK(hen.get() == "java.lang.ClassCircularityError");
  CHECK(egg.get() == "java.lang.ClassCircularityError");
}

TEST_CASE("collect waits for an unloading that another thread's collection began") {
  SmallWorld world;
  loaderOf("gone", world.app, {ClassBuilder("p.A")})->loadClass("p.A");
  std::latch hasBegun(1);
  std::promise<void> secondReturned;
  std::atomic<bool> isDelivered = false;
  const Subscription subscription = world.runtime.subscribe([&](const Event&) {
    hasBegun.count_down();
    // A collect() that does not wait has ample time to return.
    secondReturned.get_future().wait_for(std::chrono::milliseconds(100));
    isDelivered = true;
  });
  auto first = std::async(std::launch::async, [&] { world.runtime.collect(); });
  hasBegun.wait();
  world.runtime.collect();
  CHECK(isDelivered);
  secondReturned.set_value();
  first.get();
}

}  // namespace
}  // namespace classload::test
