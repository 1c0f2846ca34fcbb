#include "api/plugin_callbacks.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace classload::vm {

/// Tells a waiter that the functions are gone.
class PluginCallbacks::Farewell {
 public:
  void announce() {
    const std::lock_guard guard(mutex_);
    isAnnounced_ = true;
    announced_.notify_all();
  }
  void await(std::chrono::nanoseconds most) {
    std::unique_lock guard(mutex_);
    announced_.wait_for(guard, most, [&] { return isAnnounced_; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable announced_;
  bool isAnnounced_ = false;
};

struct PluginCallbacks::Functions {
  ~Functions() {
    out = err = nullptr;
    onUncaught = nullptr;
    farewell->announce();
  }

  std::shared_ptr<Farewell> farewell = std::make_shared<Farewell>();
  std::function<void(std::string_view)> out;
  std::function<void(std::string_view)> err;
  std::function<void(std::exception_ptr)> onUncaught;
  std::atomic<bool> isDisconnected{false};
};

PluginCallbacks::PluginCallbacks(Plugin::Options& options) : functions_(std::make_shared<Functions>()) {
  const auto reroute = [&](auto& given, auto member) {
    if (!given) return;
    (*functions_).*member = std::move(given);
    given = [weak = std::weak_ptr(functions_), member](auto argument) {
      const std::shared_ptr<Functions> functions = weak.lock();
      if (functions && !functions->isDisconnected) ((*functions).*member)(std::move(argument));
    };
  };
  reroute(options.out, &Functions::out);
  reroute(options.err, &Functions::err);
  reroute(options.onUncaught, &Functions::onUncaught);
}

void PluginCallbacks::disconnect(std::chrono::nanoseconds most) {
  if (!functions_) return;
  functions_->isDisconnected = true;
  const std::shared_ptr<Farewell> farewell = functions_->farewell;
  functions_.reset();
  farewell->await(most);
}

}  // namespace classload::vm
