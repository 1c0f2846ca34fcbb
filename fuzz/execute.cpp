// The interpreter and the compiler. Whatever the verifier accepts is initialized and has each of its methods called,
// under limits, in a Runtime that interprets and in one that compiles everything. Both must give the same.
#include <classload/jit.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "sandpit.hpp"
#include "swap_instruction.hpp"

namespace classload::fuzz {
namespace {

/// What each step gave or threw, up to the first that met a limit. The engines need not meet it at the same place.
using Outcomes = std::vector<std::string>;

std::string textOf(const JavaException& error) {
  // What follows an '@' is most often an identity hash.
  std::string text = error.javaType() + ": " + error.message().substr(0, error.message().find('@'));
  for (const StackFrame& frame : error.stackTrace()) {
    // Reflection changes its frames after some calls.
    if (frame.className.starts_with("jdk.internal.reflect.")) break;
    text += "\n  at " + frame.className + '.' + frame.methodName + ':' + std::to_string(frame.line);
  }
  return error.cause() != nullptr ? text + "\ncaused by " + textOf(*error.cause()) : text;
}

bool comesFromLimit(const JavaException& error) {
  return error.javaType() == "java.lang.StackOverflowError" || error.javaType() == "java.lang.OutOfMemoryError" ||
         (error.cause() != nullptr && comesFromLimit(*error.cause()));
}

/// Runs one step, which may end in any of the ways that the API documents for a guest. Empty if it met a limit.
template <class Step>
std::optional<std::string> outcomeOf(Step step) {
  try {
    return step();
  } catch (const JavaException& error) {
    return comesFromLimit(error) ? std::nullopt : std::optional(textOf(error));
  } catch (const ExitRequested& exit) {
    return exit.what();
  } catch (const LimitExceeded&) {
    return std::nullopt;
  }
}

struct Run {
  Outcomes outcomes;
  bool hasRunCode = false;
};

/// Draws `spareHashes` identity hashes first, which changes those that the input gets.
Run run(Sandpit& sandpit, Input input, int spareHashes = 0) {
  // An instruction that links runs as machine code only from about its third time on.
  constexpr int kRounds = 6;
  constexpr int kMostMethods = 24;

  const std::shared_ptr<ClassLoader> parent = sandpit.nextParent();
  Run result;
  bool hasMetLimit = false;
  const auto record = [&](auto step) {
    const std::optional<std::string> outcome = outcomeOf(step);
    hasMetLimit = hasMetLimit || !outcome;
    if (!hasMetLimit) result.outcomes.push_back(*outcome);
    return outcome.has_value();
  };

  Object driver;
  std::vector<int> methods;
  record([&] {
    const Class type = std::make_shared<DefiningLoader>(parent)->define(copyOf(input));
    type.link();
    result.hasRunCode = true;
    const Class driverClass = parent->loadClass("Driver");
    driverClass.callStatic("drawHashes", spareHashes);
    type.initialize();
    driver = driverClass.newInstance(type);
    const int count = std::min(driver.call<int>("methods"), kMostMethods);
    for (int index = 0; index < count; ++index) methods.push_back(index);
    return std::string("initialized");
  });
  for (int round = 0; round < kRounds; ++round) {
    // A method that has met a limit would do so again, and that takes long.
    std::erase_if(methods,
                  [&](int index) { return !record([&] { return driver.call<std::string>("call", index, round); }); });
  }
  return result;
}

bool agree(const Outcomes& left, const Outcomes& right) {
  const auto [inLeft, inRight] = std::ranges::mismatch(left, right);
  return inLeft == left.end() || inRight == right.end();
}

Sandpit compilingSandpit() { return Sandpit({jit::extension({.compileEverything = true})}); }

/// An input may depend on the time, on chance, on identity hashes, or on what earlier inputs left in static fields. So
/// a difference counts only if new Runtimes show the very same one again and again.
void abortIfEnginesDiffer(Input input) {
  constexpr int kTrials = 6;
  std::optional<std::pair<std::string, std::string>> difference;
  for (int trial = 0; trial < kTrials; ++trial) {
    Sandpit interpreting;
    Sandpit compiling = compilingSandpit();
    const Outcomes expected = run(interpreting, input, trial).outcomes;
    const Outcomes actual = run(compiling, input, trial).outcomes;
    if (agree(expected, actual)) return;
    const auto [wanted, got] = std::ranges::mismatch(expected, actual);
    if (difference && *difference != std::pair(*wanted, *got)) return;
    difference.emplace(*wanted, *got);
  }
  std::fprintf(stderr, "The interpreter gives:\n%s\nCompiled code gives:\n%s\n", difference->first.c_str(),
               difference->second.c_str());
  std::abort();
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t mostBytes);

// libFuzzer looks for it by a weak reference.
extern "C" [[gnu::visibility("default")]] std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                                                              std::size_t mostBytes, unsigned seed) {
  std::minstd_rand random(seed);
  return random() % 3 == 0 && swapInstruction({data, size}, random) ? size : LLVMFuzzerMutate(data, size, mostBytes);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static Sandpit interpreting;
  static Sandpit compiling = compilingSandpit();
  const Input input(data, size);
  const Run expected = run(interpreting, input);
  if (!expected.hasRunCode || agree(expected.outcomes, run(compiling, input).outcomes)) return 0;
  // New Runtimes are dear, and most inputs that are not deterministic show it at once.
  if (agree(expected.outcomes, run(interpreting, input).outcomes)) abortIfEnginesDiffer(input);
  return 0;
}

}  // namespace classload::fuzz
