#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "verify/context.hpp"
#include "verify/effects.hpp"
#include "verify/subroutines.hpp"

namespace classload::vm::verify {

/// Verification by type inference (JVMS 4.10.2): a data-flow analysis that runs until nothing changes.
///
/// Like HotSpot's, it keeps a state for every instruction and sweeps over them in order. The order decides which types
/// are merged, and so which classes are loaded. Another order would give other results when an optional class is
/// missing.
class TypeInferrer {
 public:
  explicit TypeInferrer(Context& context)
      : context_(context),
        code_(context.code),
        frame_(context.frame),
        effects_(context),
        subroutines_(context.budget) {}

  /// Verifies the context's method. Throws Fault.
  void verifyMethod();
  /// Whether that method has a jsr.
  bool hasMetSubroutines() const { return !jsrs_.empty(); }

 private:
  /// A run of types_. Runs never change, so states share them.
  struct Run {
    std::uint32_t at = 0;
    std::uint32_t size = 0;

    bool operator==(const Run&) const = default;
  };

  /// What holds before an instruction.
  struct State {
    Run locals;
    Run stack;
    Subroutines::Chain calls = Subroutines::Chain::Empty;
    bool thisIsUninitialized = false;
    bool followsFailedSuper = false;  // a path leads here from a handler around the call of super() or this()

    bool operator==(const State&) const = default;
  };

  struct Instruction {
    std::uint32_t offset = 0;
    bool isReached = false;
    bool isPending = false;
    State state{};
    std::optional<std::size_t> retBy{};  // of a jsr: the number of the ret that comes back to it
  };

  struct Handler {
    ExceptionHandler range;
    Run stack;
    std::optional<State> lastMerged{};
  };

  // type_inferrer.cpp
  void readInstructions();
  void checkOperands(std::size_t offset);
  void checkTarget(std::size_t target);
  void readHandlers();
  void step(std::size_t number);
  void loadFrame(const State& state);
  State saveFrame(const State& before);
  void flowToHandlers(std::size_t offset, State state);
  void flowToSuccessors(Flow flow, std::size_t number, const State& after);
  void flowTo(std::size_t number, const State& incoming);
  Run mergeStacks(Run known, Run incoming, std::size_t offset);
  Run mergeLocals(Run known, Run incoming);
  Types view(Run run) const { return {types_.data() + run.at, run.size}; }
  /// `types` must not be a view().
  Run keep(Types types);

  // type_inferrer_subroutines.cpp
  void noteUsedLocals(const std::uint8_t* instruction, const State& before, State& after);
  Run withoutUninitialized(Run run);
  void callSubroutine(std::size_t number, State after);
  void returnFromSubroutine(std::size_t number, State after);
  void returnToCaller(std::size_t jsrNumber, std::size_t entry, State state);

  Context& context_;
  MethodCode& code_;
  Frame& frame_;
  Effects effects_;
  Subroutines subroutines_;
  std::vector<Instruction> instructions_;
  std::vector<std::uint16_t> numberAt_;  // by offset
  std::vector<std::size_t> jsrs_;        // by their numbers
  std::vector<Handler> handlers_;
  std::vector<Type> types_;
  std::vector<Type> scratch_;
  Run localsInFrame_;
};

}  // namespace classload::vm::verify
