#pragma once

#include <array>
#include <mutex>

#include "jdk/boot/once.hpp"

namespace classload::vm {

enum class StandardStream : std::uint8_t { In, Out, Err };

/// System.in, out and err, each made when it is first read. Thread-safe.
class StandardStreams {
 public:
  /// The stream that the Runtime began with.
  Ref initial(Thread& thread, StandardStream stream);
  /// Puts that into its field of System, unless the field has been set.
  void install(Thread& thread, StandardStream stream);
  /// System.setOut and its kin.
  void replace(Thread& thread, StandardStream stream, Ref replacement);

 private:
  struct State {
    LazyObject initial;
    std::atomic<bool> isSet{false};
  };

  State& stateOf(StandardStream stream) { return states_[static_cast<std::size_t>(stream)]; }
  void store(Thread& thread, StandardStream stream, Ref value, bool overwrite);

  std::array<State, 3> states_;
  std::mutex mutex_;
};

}  // namespace classload::vm
