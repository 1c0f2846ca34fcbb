#include <classload/byte_source.hpp>

#include "base/text.hpp"

namespace classload {

std::string classFilePath(std::string_view className) { return vm::slashed(className) + ".class"; }

}  // namespace classload
