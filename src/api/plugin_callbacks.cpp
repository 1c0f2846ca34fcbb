#include "api/plugin_callbacks.hpp"

#include <atomic>
#include <future>
#include <utility>

namespace classload::vm {

struct PluginCallbacks::Functions {
  /// It is destroyed last, which makes its future ready.
  std::promise<void> destroyed;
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
  const std::future<void> destroyed = functions_->destroyed.get_future();
  functions_.reset();
  destroyed.wait_for(most);
}

}  // namespace classload::vm
