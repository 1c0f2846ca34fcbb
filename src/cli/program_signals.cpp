#include "cli/program_signals.hpp"

#include <pthread.h>
#include <semaphore.h>

#include <cerrno>
#include <system_error>

#include "api/access.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "jdk/management/dump_text.hpp"
#include "jdk/plugins/shutdown_hooks.hpp"
#include "runtime/calls.hpp"

namespace classload::cli {
namespace {

constexpr int kHandledSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
constexpr std::size_t kSignalStackBytes = std::size_t{1} << 20;

/// All that a signal handler may touch.
struct Arrivals {
  sem_t news;
  std::atomic<int> dumps;
  /// The first signal that has asked the program to end, or 0.
  std::atomic<int> ending;
};
Arrivals arrivals;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void noteSignal(int signal) {
  const int error = errno;
  if (int none = 0; signal != SIGQUIT) {
    arrivals.ending.compare_exchange_strong(none, signal);
  } else {
    ++arrivals.dumps;
  }
  sem_post(&arrivals.news);
  errno = error;
}

const char* handlerNameFor(int signal) {
  if (signal == SIGHUP) return "SIGHUP handler";
  return signal == SIGINT ? "SIGINT handler" : "SIGTERM handler";
}

}  // namespace

ProgramSignals::ProgramSignals(const Runtime& runtime, std::function<void()> beforeExit)
    : runtime_(runtime), beforeExit_(std::move(beforeExit)) {
  sem_init(&arrivals.news, 0, 0);
  try {
    dispatcher_ = os::SystemThread([this] { dispatch(); }, kSignalStackBytes);
  } catch (const std::system_error&) {
    return;  // a program that needs no thread still runs, and signals keep their usual effect
  }
  struct sigaction noting {};
  noting.sa_handler = noteSignal;
  noting.sa_flags = SA_RESTART;
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : kHandledSignals) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    // nohup ignores SIGHUP on purpose. But a script's `&` ignores SIGQUIT, and `kill -QUIT` still gets java's dump.
    if (before.sa_handler == SIG_IGN && signal != SIGQUIT) continue;
    replaced_.emplace_back(signal, before);
    sigaction(signal, &noting, nullptr);
    sigaddset(&handled, signal);
  }
  pthread_sigmask(SIG_UNBLOCK, &handled, nullptr);
}

ProgramSignals::~ProgramSignals() {
  for (const auto& [signal, before] : replaced_) sigaction(signal, &before, nullptr);
  isOver_ = true;
  sem_post(&arrivals.news);
  dispatcher_.join();
  terminator_.join();
}

void ProgramSignals::dispatch() {
  os::ThreadId::current().rename("Signal Dispatcher");
  for (bool isEnding = false; !isOver_;) {
    sem_wait(&arrivals.news);
    for (; arrivals.dumps > 0; --arrivals.dumps) printDump();
    const int signal = arrivals.ending;
    if (signal == 0 || std::exchange(isEnding, true)) continue;
    try {
      terminator_ = os::SystemThread([this, signal] { shutDown(signal); }, kSignalStackBytes);
    } catch (const std::system_error&) {
      shutDown(signal);
    }
  }
}

void ProgramSignals::printDump() const {
  try {
    std::string text;
    {
      const vm::HostCall call(vm::Access::threadRegistryOf(runtime_));
      text = vm::threadDumpText(call.thread(), "Signal Dispatcher");
    }
    printLog(text);  // outside the call, as a full pipe must not hold up collections
  } catch (const std::exception& error) {
    printError(vm::concat("Error: cannot make a thread dump: ", error.what(), '\n'));
  }
}

void ProgramSignals::shutDown(int signal) const {
  constexpr int kKilledBySignal = 128;
  int status = kKilledBySignal + signal;
  os::ThreadId::current().rename(handlerNameFor(signal));
  try {
    vm::enter(vm::Access::threadRegistryOf(runtime_), [&](vm::Thread& thread) {
      if (!vm::mayHaveShutdownWork(thread.world())) return;
      thread.prepare();
      vm::attachThreadObject(thread, handlerNameFor(signal));
      vm::callStatic(thread, "java/lang/Shutdown", "exit", "(I)V", status);
    });
  } catch (const ExitRequested& exit) {
    status = exit.status();
  } catch (const LimitExceeded&) {
    // Another thread has halted the program, and the main thread ends the process with that thread's status.
    return;
  } catch (const std::exception& error) {
    printError(vm::concat("Error: cannot run the shutdown hooks: ", error.what(), '\n'));
  }
  beforeExit_();
  exitNow(status);
}

}  // namespace classload::cli
