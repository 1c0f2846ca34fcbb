#include <classload/runtime.hpp>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "api/runtime_parts.hpp"
#include "api/subscription.hpp"
#include "jdk/boot/launcher.hpp"

namespace classload {
namespace {

using vm::Thread;

std::shared_ptr<ClassLoader> viewOf(const vm::RuntimeParts& parts, vm::Loader& (vm::Loaders::*builtIn)() const) {
  return vm::enter(parts.threadRegistry(),
                   [&](Thread& thread) { return vm::handleOf(thread, (parts.loaders().*builtIn)()); });
}

/// While it lasts, the host's pointers to a loader are not named as what keeps it alive.
class Asking {
 public:
  explicit Asking(vm::HostReferences& references) : side_(references) { ++side_.askers; }
  Asking(const Asking&) = delete;
  Asking& operator=(const Asking&) = delete;
  ~Asking() { --side_.askers; }

 private:
  vm::HostReferences& side_;
};

std::string describeWhatKeeps(Thread& thread, const std::shared_ptr<ClassLoader>& asked) {
  vm::ClassSpace& space = vm::targetOf(thread, *asked).space();
  if (space.isPermanent()) return vm::concat("the Runtime -> loader \"", asked->name(), '"');
  vm::HostReferences& references = vm::RuntimeParts::of(thread).hostReferences().of(space);
  const Asking asking(references);
  std::string path;
  for (const std::string& step : thread.world().get<vm::Heap>().pathTo(thread, space)) path += step + " -> ";
  if (!path.empty()) return vm::concat(path, "loader \"", asked->name(), '"');
  // One share is the Runtime's own.
  return asked.use_count() > 1 + references.askers ? vm::describeHeldLoader(*asked) : std::string();
}

}  // namespace

const std::shared_ptr<vm::ThreadRegistry>& vm::Access::threadRegistryOf(const Runtime& runtime) {
  return runtime.parts_->threadRegistry();
}

Runtime::Runtime() : Runtime(Options{}) {}

Runtime::Runtime(Options options) : Runtime(std::move(options), vm::VmFlags{}) {}

Runtime::Runtime(Options options, const vm::VmFlags& flags)
    : parts_(std::make_shared<vm::RuntimeParts>(std::move(options), flags)), registry_(parts_->threadRegistry()) {}

// Calls under way on other threads may use this object until they have left.
Runtime::~Runtime() {
  if (!parts_->world().get<vm::Threads>().closeLaterIfInside(parts_)) parts_->world().get<vm::Threads>().close();
}

std::shared_ptr<BootstrapLoader> Runtime::bootstrapLoader() const {
  return std::static_pointer_cast<BootstrapLoader>(viewOf(*parts_, &vm::Loaders::bootstrap));
}

std::shared_ptr<ClassLoader> Runtime::platformLoader() const { return viewOf(*parts_, &vm::Loaders::platform); }

std::shared_ptr<ClassLoader> Runtime::systemLoader() const { return viewOf(*parts_, &vm::Loaders::system); }

Subscription Runtime::subscribe(std::function<void(const Event&)> subscriber) {
  if (!subscriber) throw Error("the subscriber is null");
  Subscription subscription;
  subscription.ticket_ = vm::subscribe(parts_->threadRegistry(), std::move(subscriber));
  return subscription;
}

void Runtime::collect() {
  vm::enter(parts_->threadRegistry(), [](Thread& thread) {
    // Destroying a loader or a bound native may drop the last handle on another one, so collect again until nothing
    // more is unloaded.
    const vm::HostReferenceTable& sides = vm::RuntimeParts::of(thread).hostReferences();
    for (std::size_t rounds = sides.size() + 1; rounds > 0; --rounds) {
      const std::uint64_t droppedBefore = sides.dropped();
      thread.world().get<vm::Loaders>().collect(thread);
      if (sides.dropped() == droppedBefore) break;
    }
  });
}

std::string Runtime::whyAlive(const std::weak_ptr<ClassLoader>& loader) {
  const std::shared_ptr<ClassLoader> asked = loader.lock();
  return vm::enter(parts_->threadRegistry(), [&](Thread& thread) {
    return !asked || vm::Access::stateOf(*asked).isUnloaded ? std::string() : describeWhatKeeps(thread, asked);
  });
}

std::size_t Runtime::heapBytesUsed() const {
  return vm::enter(parts_->threadRegistry(), [](Thread& thread) { return thread.world().get<vm::Heap>().usedBytes(); });
}

void Runtime::cancel() { parts_->world().get<vm::Threads>().cancelCalls(); }

int Runtime::runMain(std::string_view className, const std::vector<std::string>& arguments) {
  if (javaVersion() == 0) throw Error("the built-in core cannot run a program: that takes a JDK");
  return vm::enter(parts_->threadRegistry(), [&](Thread& thread) {
    return vm::runProgram(thread, thread.world().get<vm::Loaders>().system(), {std::string(className), arguments});
  });
}

const std::string& Runtime::javaHome() const noexcept { return parts_->javaHome(); }

int Runtime::javaVersion() const noexcept { return parts_->javaVersion(); }

}  // namespace classload
