#pragma once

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
      : file(hierarchy.fileOf(hierarchy.current())),
        dialect(verifierDialect),
        types(hierarchy, budget),
        subtyping(types, dialect),
        operands(file, types, subtyping, dialect) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  bool isInferring() const { return dialect == Dialect::Inference; }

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
