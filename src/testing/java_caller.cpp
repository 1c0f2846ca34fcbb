#include "testing/java_caller.hpp"

#include <future>
#include <thread>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "base/text.hpp"
#include "testing/contract.hpp"

namespace classload::vm {
namespace {

/// How long the first thread is held for a second that neither ends nor waits for a lock, as one that spins.
constexpr std::chrono::seconds kLongestHold{2};

Class jdkClass(const Runtime& runtime, std::string_view name) { return runtime.bootstrapLoader()->loadClass(name); }

/// Runs `ask` on a new thread, and returns once that has ended or waits for a lock.
std::future<Class> startRival(const Runtime& runtime, std::function<Class()> ask) {
  std::promise<Object> started;
  std::future<Object> javaThread = started.get_future();
  const Class threads = jdkClass(runtime, "java.lang.Thread");
  auto run = [threads, started = std::move(started), ask = std::move(ask)]() mutable {
    std::promise<Object>(std::move(started)).set_value(threads.callStatic<Object>("currentThread"));
    return ask();
  };
  std::future<Class> answer = std::async(std::launch::async, std::move(run));

  const Object rival = javaThread.get();
  const auto deadline = std::chrono::steady_clock::now() + kLongestHold;
  while (answer.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    const auto state = rival.call<std::string>("getState");
    if (state == "BLOCKED" || state == "WAITING" || std::chrono::steady_clock::now() > deadline) break;
  }
  return answer;
}

}  // namespace

bool isWrittenInJava(const ClassLoader& loader) {
  const Loader* viewed = Access::stateOf(loader).loader.load();
  return viewed != nullptr && viewed->kind() == LoaderKind::Java;
}

JavaCaller::JavaCaller(Runtime& runtime, const std::shared_ptr<ClassLoader>& loader)
    : runtime_(runtime), loader_(jdkClass(runtime, "java.util.Objects").callStatic<Object>("requireNonNull", loader)) {}

std::optional<Class> JavaCaller::callLoadClass(const std::string& name) const {
  return loader_.call<std::optional<Class>>("loadClass(Ljava/lang/String;)Ljava/lang/Class;", name);
}

Class JavaCaller::load(const std::string& name) const {
  std::optional<Class> found;
  attempt(concat("asked by Java code for ", quoted(name)), [&] {
    found = callLoadClass(name);
    if (!found) throw Error("it gave null");
  });
  return *found;
}

void JavaCaller::expectMiss(const std::string& name) const {
  attempt(concat("asked by Java code for ", quoted(name)), [&] {
    std::optional<Class> found;
    try {
      found = callLoadClass(name);
    } catch (const ClassNotFoundException&) {
      return;
    }
    throw Error(found ? "it gave " + found->name() : "it gave null in place of a ClassNotFoundException");
  });
}

void JavaCaller::loadDuringDefinition(const std::string& name) const {
  std::future<Class> second;
  // A loader is asked for a class's supertypes after it has decided to define the class, and before the class exists.
  const auto holdAtSupertype = [&, first = std::this_thread::get_id(),
                                lastBuiltIn = runtime_.systemLoader()->id()](const Event& event) {
    if (std::this_thread::get_id() != first || second.valid() || event.kind != EventKind::Requested) return;
    if (event.loaderId <= lastBuiltIn || event.className == name) return;
    second = startRival(runtime_, [&] { return load(name); });
  };
  const Subscription subscription = runtime_.subscribe(holdAtSupertype);
  attempt("with a second thread asking while the first defines the class", [&] {
    const Class first = load(name);
    if (second.valid() && second.get() != first) throw Error(concat("it gave two classes for ", quoted(name)));
  });
}

}  // namespace classload::vm
