#include "jdk/first_use/first_use.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

/// The first Logger reads "INFO" from the configuration, and the JDK looks that up through a stream. It takes the first
/// level that was made with the name, and Level's own constants are made before any other.
Ref levelNamed(Thread& thread, const NativeCall& call, Ref name) {
  const RuntimeClass& level = *call.self.method->owner;
  const RuntimeField* constant =
      name != nullptr ? level.findField(toModifiedUtf8(name), "Ljava/util/logging/Level;") : nullptr;
  if (constant == nullptr || !constant->flags().isStatic()) return call.finishInBytecode(thread).as<Ref>();
  return readField<Ref>(thread, constant->staticAddress());
}

}  // namespace

void addLogLevelPatches(NativeTable& natives) {
  natives.add("java/util/logging/Level", {{"findLevel", patch<levelNamed>}});
}

}  // namespace classload::vm
