#pragma once

#include "base/scratch.hpp"
#include "verify/fault.hpp"
#include "verify/frame.hpp"
#include "verify/method_code.hpp"
#include "verify/operands.hpp"
#include "verify/subtyping.hpp"
#include "verify/type_table.hpp"
#include "verify/verifier.hpp"

namespace classload::vm::verify {

/// What the parts of a verifier share while it goes through one class. Buffers are reused from method to method.
struct Context {
  Context(ClassHierarchy& hierarchy, Dialect verifierDialect)
      : file(hierarchy.currentFile()),
        dialect(verifierDialect),
        types(hierarchy, budget, memory()),
        subtyping(types, dialect),
        operands(file, types, subtyping, dialect, memory()),
        code(memory()),
        frame(memory()) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  bool isInferring() const { return dialect == Dialect::Inference; }
  std::pmr::memory_resource* memory() { return scratch.memory(); }

  Scratch<32 << 10> scratch;
  const ClassFile& file;
  const Dialect dialect;
  Budget budget;
  TypeTable types;
  Subtyping subtyping;
  Operands operands;
  MethodCode code;
  Frame frame;
};

}  // namespace classload::vm::verify
