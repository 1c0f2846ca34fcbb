#pragma once

#include <classload/detail/native.hpp>

#include "runtime/thread.hpp"

namespace classload::vm {

struct NamedFunction {
  std::string_view name;
  const detail::Native& function;
};

/// Class::implement().
Ref implement(Thread& thread, RuntimeClass& type, std::span<const NamedFunction> functions,
              std::span<const detail::Input> constructorArguments);

}  // namespace classload::vm
