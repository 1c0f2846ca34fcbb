#pragma once

#include <functional>
#include <string>
#include <string_view>

// What `run` does, if a flag asks for it, before a program sees an error. A handler gets the error's message.
// It calls `beforeExit` if it is about to end the process.
namespace classload::cli {

using ErrorHandler = std::function<void(std::string_view message)>;

/// HotSpot's OnOutOfMemoryError, CrashOnOutOfMemoryError and ExitOnOutOfMemoryError.
struct OutOfMemoryActions {
  /// For the shell, between semicolons or line feeds. "%p" stands for the id of this process.
  std::string commands;
  bool aborts = false;
  bool exits = false;
};

/// Acts on the first OutOfMemoryError only.
ErrorHandler outOfMemoryHandler(OutOfMemoryActions actions, std::function<void()> beforeExit);

/// Refuses `flag`, which turns verification off, at the first class that would need it: the interpreter is safe only
/// for verified code.
ErrorHandler unverifiedCodeHandler(std::string flag, std::function<void()> beforeExit);

}  // namespace classload::cli
