#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "verify/context.hpp"
#include "verify/effects.hpp"
#include "verify/stack_map.hpp"

namespace classload::vm::verify {

/// Verification by type checking (JVMS 4.10.1): one pass, in which the StackMapTable says what holds where paths meet.
class TypeChecker {
 public:
  explicit TypeChecker(Context& context)
      : context_(context),
        code_(context.code),
        frame_(context.frame),
        effects_(context),
        stackMap_(context),
        handlers_(context.memory()) {}

  /// Checks the context's method. Throws Fault.
  void verifyMethod();

 private:
  struct Handler {
    ExceptionHandler range;
    Type caught;
  };

  void readHandlers();
  void readCodeAttributes();
  void checkLocalVariableTable(ByteSpan table);
  void checkInstructions();
  /// Makes the checks that precede the instruction at `offset`. Returns whether the instruction may be in a try block.
  bool arriveAt(std::size_t offset);
  // These two run after the instruction is applied. They return whether control can reach the next instruction.
  bool follow(Flow flow, std::size_t offset);
  bool followInTryBlock(Flow flow, std::size_t offset);
  void adopt(const StackMap::Entry& entry);

  void checkHandlers(std::size_t offset);
  void checkJump(std::size_t target) { match(frame_.stack(), frameAt(target)); }
  const StackMap::Entry& frameAt(std::size_t target) const;
  /// Whether the current locals, with `stack`, may flow into `target` (JVMS 4.10.1.4).
  void match(Types stack, const StackMap::Entry& target);
  void matchSlots(Types found, Types wanted, std::string_view kind, std::size_t target) const;

  Context& context_;
  MethodCode& code_;
  Frame& frame_;
  Effects effects_;
  StackMap stackMap_;
  std::pmr::vector<Handler> handlers_;
  std::size_t nextEntry_ = 0;  // in the stack map
  std::size_t nextStop_ = 0;   // before this offset, arriveAt() would have nothing to do
  bool isReachable_ = true;
  // Until a local changes or another handler's range starts, checking the handlers again would find nothing new.
  std::size_t nextRangeStart_ = 0;
  std::size_t rangesEnd_ = 0;  // of the ranges that have started
};

}  // namespace classload::vm::verify
