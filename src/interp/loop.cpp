#include "interp/op_handlers.hpp"

namespace classload::vm {

// Each op ends in a jump of its own to the next, which predicts far better than one switch for all.
// Addresses of labels are an extension that GCC and Clang share.
void Interpreter::execute(Thread& thread) {  // NOLINT(readability-function-size)
  static const std::array kLabels{
#define CLASSLOAD_OP(Name, ...) &&Name,
#include "interp/ops.def"
#undef CLASSLOAD_OP
      &&Link, &&Leave};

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
Leave:
  handlers.leave();
}

}  // namespace classload::vm
