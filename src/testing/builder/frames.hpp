#pragma once

#include <string_view>

#include "classfile/constant_pool_writer.hpp"

namespace classload::vm {

struct MethodShape {
  std::string_view owner;
  std::string_view name;
  std::string_view descriptor;
  bool isStatic;
};

/// The body of the StackMapTable for `code` (JVMS 4.7.4); empty if it needs none, or has subroutines and can have none.
/// No other class is at hand, so two different classes merge to Object. Unsound code gets frames that do not verify.
ByteWriter stackMapTable(const MethodShape& method, const Code& code, ConstantPoolWriter& pool);

}  // namespace classload::vm
