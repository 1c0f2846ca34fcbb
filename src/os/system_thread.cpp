#include "os/system_thread.hpp"

#include <boost/thread/thread_only.hpp>
#include <csignal>
#include <system_error>

namespace classload::os {

struct SystemThread::Handle {
  boost::thread thread;

  ~Handle() { thread.detach(); }
};

SystemThread::SystemThread() = default;
SystemThread::SystemThread(SystemThread&& other) noexcept = default;
SystemThread& SystemThread::operator=(SystemThread&& other) noexcept = default;
SystemThread::~SystemThread() = default;

SystemThread::SystemThread(std::function<void()> body, std::size_t stackBytes) : handle_(std::make_unique<Handle>()) {
  boost::thread::attributes attributes;
  if (stackBytes != 0) attributes.set_stack_size(stackBytes);
  try {
    handle_->thread = boost::thread(attributes, std::move(body));
  } catch (const boost::thread_resource_error& error) {
    throw std::system_error(error.code().value(), std::generic_category());
  }
}

void SystemThread::join() {
  // The caller may be a boost::thread of the host's, whose interruption must not end the wait.
  const boost::this_thread::disable_interruption uninterrupted;
  if (handle_ && handle_->thread.get_id() != boost::this_thread::get_id()) handle_->thread.join();
  handle_.reset();
}

void blockAsynchronousSignals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigdelset(&signals, fault);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace classload::os
