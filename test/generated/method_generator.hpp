#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "generated/grammar.hpp"

namespace classload::test {

/// Draws the same numbers everywhere, which the standard's distributions do not.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  unsigned below(std::size_t bound) { return static_cast<unsigned>(engine_() % bound); }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <class Range>
  auto oneOf(const Range& range) {
    return range[below(std::size(range))];
  }
  template <class T>
  T oneOf(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }

 private:
  std::mt19937 engine_;
};

struct Signature {
  std::string parameters;  ///< without the receiver
  char result = 'V';
  bool hasReceiver = false;
  /// Whether the first parameter is an int that limits how deep the method calls itself.
  bool isRecursive = false;

  std::string descriptor() const;
};

/// One way to call a generated method.
struct Callee {
  Signature signature;
  std::string before;  ///< the code before the arguments
  std::string call;    ///< and after them
  /// About how many instructions a call runs.
  std::uint64_t cost = 0;
  /// Whether to call it only in later rounds, so that its class is loaded when the caller has been compiled.
  bool isLate = false;
};

/// What the methods of one program share. A method calls only those made before it, so every program ends.
struct ProgramContext {
  explicit ProgramContext(unsigned seed) : dice(seed) {}

  Dice dice;
  std::vector<Callee> callees;
  unsigned sites = 0;
  /// How many in a hundred of the instructions that could fault are left to do so.
  unsigned risk = 0;
  unsigned libraryPercent = 0;
  bool usesHandles = false;
};

/// Writes the code of one method.
class MethodGenerator {
 public:
  /// The code gets about `size` instructions, and a call runs at most about `budget`.
  MethodGenerator(ProgramContext& program, Signature signature, unsigned size, std::uint64_t budget);

  /// Appends a rule, or any code in the notation of rules.
  void expand(std::string_view code);
  /// Reports the value on top of the stack to Support, and pops it.
  void see(char type);
  /// Calls `callee`, and leaves its result.
  void call(const Callee& callee);
  /// Appends random statements and a return. It may also call `relative`: itself, or the method that it overrides.
  void writeBody(const Callee* relative = nullptr);

  const std::vector<std::string>& lines() const { return lines_; }
  std::uint64_t cost() const { return cost_; }

 private:
  struct Local {
    char type;
    unsigned slot;
    bool isWritable;
  };
  class Scope;

  void emit(const std::string& line);
  std::string newLabel();
  void expandPlaceholder(std::string_view placeholder);
  bool isRisky();
  bool hasRoom() const;
  bool canAfford(std::uint64_t cost) const { return cost_ + repeats_ * cost <= budget_; }
  char anyType();

  Local newLocal(char type, bool isWritable);
  const Local* anyLocal(char type, bool toWrite);
  void access(const Local& local, std::string_view verb);
  void consume(char type);

  void value(char type);
  void leaf(char type);
  bool tryRule(char type, RuleKind kind);
  bool tryCall(char type);
  void index();
  void divisor(char type);
  void jumpSometimes(const std::string& label);

  void statement();
  void block();
  void ifElse();
  void switchCases();
  unsigned tripCount();
  void loop();
  void tangle();
  void tryAndCatch();
  void synchronizedBlock();
  void shuffleStack();
  void leaveEarly();
  void callSubroutine();
  void callRelative(const Callee& relative);
  void finish();

  ProgramContext& program_;
  Dice& dice_;
  Signature signature_;
  std::size_t size_;
  std::uint64_t budget_;
  std::vector<std::string> lines_;
  std::vector<Local> locals_;
  std::uint64_t cost_ = 0;
  unsigned labels_ = 0;

  // Where the code is that is being written. A Scope restores these.
  struct Place {
    unsigned nextSlot = 0;
    unsigned depth = 0;
    bool isStackEmpty = true;
    bool isInTry = false;
    bool isInMonitor = false;
    /// Java 5's verifier allows no backward jump while an object awaits its constructor.
    bool isInNew = false;
    /// Where a break or a continue may go.
    std::vector<std::string> exits{};
  } place_;
  /// How often the enclosing loops repeat it.
  std::uint64_t repeats_ = 1;
};

}  // namespace classload::test
