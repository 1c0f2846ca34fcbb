#include "classfile/declared_name.hpp"

#include <limits>

#include "base/arena.hpp"
#include "classfile/class_file.hpp"

namespace classload::vm {

std::string declaredNameOf(const Bytes& file, std::string_view nameForErrors) {
  Arena arena;
  const ParseOptions options{.nameForErrors = nameForErrors,
                             .highestMajorVersion = std::numeric_limits<std::uint16_t>::max(),
                             .previewEnabled = true,
                             .checks = FormatChecks::Structure};
  return std::string(parseClassFile(file, options, arena).name());
}

}  // namespace classload::vm
