#pragma once

#include "link/engine.hpp"

namespace classload::vm {

/// The runtime, as the linker sees it.
class RuntimeEngine final : public Engine {
 public:
  Ref internedString(Mutator& mutator, std::string_view text) override;
  void runInitializer(Mutator& mutator, RuntimeClass& type) override;
  bool isShared(Mutator& mutator, const RuntimeClass& type) override;
  std::string describeCaller(Mutator& mutator) override;
  std::string threadName(Mutator& mutator) override;
  bool isInstance(Mutator& mutator, const JavaException& error, std::string_view className) override;
  JavaException::Parts detached(Mutator& mutator, const JavaException& error) override;
  void prepareThread(Mutator& mutator) override;
};

}  // namespace classload::vm
