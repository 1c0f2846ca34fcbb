#include <classload/runtime.hpp>

#include "api/access.hpp"
#include "api/collecting.hpp"
#include "api/runtime_parts.hpp"
#include "api/subscription.hpp"
#include "jdk/boot/launcher.hpp"
#include "jdk/plugins/shutdown_hooks.hpp"
#include "loader/built_in_loader.hpp"
#include "loader/system_modules.hpp"
#include "runtime/thread_registry.hpp"

namespace classload {
namespace {

using vm::Thread;

std::shared_ptr<ClassLoader> viewOf(const vm::RuntimeParts& parts, vm::Loader& (vm::Loaders::*builtIn)() const) {
  return vm::enter(parts.threadRegistry(),
                   [&](Thread& thread) { return vm::handleOf(thread, (parts.loaders().*builtIn)()); });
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
  if (parts_->threadRegistry()->isInheritedByFork()) {
    os::abandon(std::move(parts_));
    return;
  }
  try {
    if (javaVersion() != 0) vm::shutDownJdk(parts_->world(), parts_->shutdownGrace());
  } catch (...) {  // NOLINT(bugprone-empty-catch): memory has run out, and the Runtime must close all the same
  }
  if (!parts_->world().get<vm::Threads>().closeLaterIfInside(parts_)) parts_->world().get<vm::Threads>().close();
}

std::shared_ptr<BootstrapLoader> Runtime::bootstrapLoader() const {
  return std::static_pointer_cast<BootstrapLoader>(viewOf(*parts_, &vm::Loaders::bootstrap));
}

std::shared_ptr<ClassLoader> Runtime::platformLoader() const { return viewOf(*parts_, &vm::Loaders::platform); }

std::shared_ptr<ClassLoader> Runtime::systemLoader() const { return viewOf(*parts_, &vm::Loaders::system); }

void Runtime::appendToClassPath(const Location& location) {
  vm::enter(parts_->threadRegistry(),
            [&](Thread& /*thread*/) { vm::BuiltInLoader::of(parts_->loaders().system()).append(location); });
}

Subscription Runtime::subscribe(std::function<void(const Event&)> subscriber) {
  if (!subscriber) throw Error("the subscriber is null");
  Subscription subscription;
  subscription.ticket_ = vm::subscribe(parts_->threadRegistry(), std::move(subscriber));
  return subscription;
}

void Runtime::collect() { vm::enter(parts_->threadRegistry(), vm::collectAll); }

std::string Runtime::whyAlive(const std::weak_ptr<ClassLoader>& loader) {
  const std::shared_ptr<ClassLoader> asked = loader.lock();
  return vm::enter(parts_->threadRegistry(), [&](Thread& thread) { return vm::whyAlive(thread, asked); });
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

int Runtime::runMainModule(const std::vector<std::string>& arguments) {
  const vm::Loaders& loaders = parts_->loaders();
  if (loaders.settings().modules.mainModule.empty()) throw Error("there is no Options::mainModule to run");
  return vm::enter(parts_->threadRegistry(), [&](Thread& thread) {
    const vm::Module* module = loaders.modules().find(loaders.settings().modules.mainModule);
    return vm::runProgram(thread, loaders.system(), {loaders.modules().mainClass(), arguments, module});
  });
}

const std::string& Runtime::javaHome() const noexcept { return parts_->javaHome(); }

int Runtime::javaVersion() const noexcept { return parts_->javaVersion(); }

}  // namespace classload
