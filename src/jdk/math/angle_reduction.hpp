#pragma once

#include "jdk/math/doubles.hpp"

namespace classload::vm::strict {

/// An angle as a number of quarter turns, and a rest between about -π/4 and π/4.
struct ReducedAngle {
  /// Only the two lowest bits count.
  int quarterTurns;
  TwoDoubles rest;
};

/// `angle` is finite, and above π/4.
ReducedAngle reduceAngle(double angle);

}  // namespace classload::vm::strict
