#include "interp/op_handlers.hpp"

namespace classload::vm {

// Threaded dispatch: each op ends in its own indirect jump to the next op. The processor predicts those jumps far
// better than one shared switch. Labels as values are an extension that both GCC and Clang have.
void Interpreter::execute(Thread& thread) {  // NOLINT(readability-function-size)
  static const std::array kLabels{
#define CLASSLOAD_OP(Name, ...) &&Name,
#include "interp/ops.def"
#undef CLASSLOAD_OP
      &&Link, &&Leave, &&Compiled, &&Compiled};

  OpHandlers handlers(thread);
  goto* kLabels[static_cast<std::size_t>(handlers.op())];

#define CLASSLOAD_OP(Name, ...) \
  Name:                         \
  handlers.step<Op::Name>();    \
  goto* kLabels[static_cast<std::size_t>(handlers.op())];
#include "interp/ops.def"
#undef CLASSLOAD_OP

Link:
  goto* kLabels[static_cast<std::size_t>(handlers.link())];
Compiled:
  goto* kLabels[static_cast<std::size_t>(handlers.runCompiled())];
Leave:
  handlers.leave();
}

}  // namespace classload::vm
