#include "link/member_names.hpp"

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {

std::string quoteMethod(std::string_view owner, std::string_view name, std::string_view descriptor) {
  std::string parameters;
  for (const std::string_view type : parameterTypes(descriptor)) {
    parameters += concat(parameters.empty() ? "" : ", ", sourceName(type));
  }
  return concat('\'', sourceName(returnType(descriptor)), ' ', owner, owner.empty() ? "" : ".", modifiedToUtf8(name),
                '(', parameters, ")'");
}

}  // namespace classload::vm
