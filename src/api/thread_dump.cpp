#include <classload/runtime.hpp>

#include "api/runtime_parts.hpp"
#include "jdk/management/dump_text.hpp"

namespace classload {

std::string Runtime::threadDump() const {
  // Not enter(): a callback may want a dump of a call that is being stopped.
  const vm::HostCall call(parts_->threadRegistry());
  return vm::threadDumpText(call.thread());
}

}  // namespace classload
