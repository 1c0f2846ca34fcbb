#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <unordered_map>

#include "model/runtime_class.hpp"

namespace classload::vm {

/// What reflection and method handles keep per Runtime. All of it belongs to the bootstrap loader, so none of it holds
/// a class that could be unloaded. Thread-safe.
class InvokeState {
 public:
  std::atomic<RuntimeClass*> fieldAccessorClass{nullptr};
  std::atomic<RuntimeClass*> methodAccessorClass{nullptr};
  std::atomic<RuntimeClass*> constructorAccessorClass{nullptr};
  /// The valueOf methods of the eight box classes, each once its class is initialized.
  std::array<std::atomic<RuntimeMethod*>, 8> boxMakers{};

  /// Numbers the classes of lambdas.
  std::atomic<std::uint32_t> lambdaCount{0};

  std::mutex linkersMutex;
  /// MethodHandle.invokeBasic and linkTo*, by name and erased descriptor.
  std::unordered_map<std::string, RuntimeMethod*> linkers;
};

}  // namespace classload::vm
