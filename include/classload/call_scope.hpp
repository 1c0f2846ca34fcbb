#pragma once

#include <classload/class_loader.hpp>
#include <classload/limits.hpp>

#include <memory>
#include <stop_token>

namespace classload {

class Runtime;

/// While a CallScope lives, the calls that this thread makes into a Runtime have its options. Scopes nest: an inner one
/// keeps what it does not set, and the stop tokens of both apply. Destroy it on the thread that made it.
class CLASSLOAD_API CallScope {
 public:
  /// How to make a CallScope.
  struct Options {
    /// The `instructions`, `callTime` and `stackBytes` of each call, in place of the Plugin's or the Runtime's. Zero
    /// leaves a limit as it is. The other limits are on totals, so a call cannot have them.
    Limits limits{};
    /// Once a stop is requested, the running call and later ones throw LimitExceeded, as after Runtime::cancel().
    std::stop_token stopToken{};
    /// The context class loader of the calls, and the caller that methods such as `Class.forName` see.
    std::shared_ptr<ClassLoader> loader{};
  };

  /// Throws Error for a limit that a call cannot have, and for a loader of another Runtime.
  CallScope(Runtime& runtime, Options options);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  /// Later calls have the options of the enclosing scope, if there is one.
  ~CallScope();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace classload
