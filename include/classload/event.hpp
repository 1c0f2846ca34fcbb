#pragma once

#include <cstdint>
#include <string>

namespace classload {

/// A step in the life of a class or a loader.
enum class EventKind {
  Requested,             ///< a loader was asked for a class that it had not yet recorded
  Delegated,             ///< it passed the request on; `detail` names the loader that it asked
  NotFound,              ///< it answered that it has no such class
  Defined,               ///< it defined the class; `location` says from where
  Linked,                ///< the class was verified and prepared
  Initializing,          ///< its initializer is about to run; `detail` says what triggered it
  Initialized,           ///< its initializer returned
  InitializationFailed,  ///< its initialization failed; `detail` has the first cause
  Unloaded,              ///< the class is gone
  LocationSkipped,       ///< an element of a class path is missing or will not open; `detail` says why
  Refused,               ///< code of the class lacked a permission; `detail` says what for
};

/// What a subscriber receives. An event holds no handle, so storing one keeps no class or loader alive.
struct Event {
  EventKind kind{};            ///< what happened
  std::string className{};     ///< the binary name; empty for LocationSkipped
  std::string loaderName{};    ///< the loader that was asked, or else the class's defining loader
  std::uint64_t loaderId = 0;  ///< tells loaders of one name apart; 0 is the bootstrap loader
  std::string location{};      ///< the jar, folder or URL concerned; may be empty
  std::string detail{};        ///< depends on `kind`
};

}  // namespace classload
