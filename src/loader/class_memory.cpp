// The count of the memory that classes take, and its limits: the Runtime's and each plug-in's.

#include "base/errors.hpp"
#include "heap/plugin_heaps.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {

void Loaders::requireClassMemory(Mutator& mutator, const Loader& loader, std::size_t bytes) {
  const PluginState* plugin = loader.plugin();
  const auto isOverOwnLimit = [&] {
    const std::size_t limit = plugin != nullptr ? plugin->options.limits.classBytes : 0;
    return limit != 0 && plugin->classBytes + bytes > limit;
  };
  const auto isOverSharedLimit = [&] {
    const std::size_t unused = settings_.classBytes - std::min(classBytes_.load(), settings_.classBytes);
    if (plugin == nullptr) return bytes > unused;
    const std::size_t held = plugin->classBytes;
    return held + bytes > pluginShareOf(std::min(unused, SIZE_MAX / 2) + held);
  };
  const auto fits = [&] { return !isOverOwnLimit() && !isOverSharedLimit(); };
  // Once a plug-in has ended, all that runs is the clean-up after it.
  if (fits() || mutator.isExemptFromLimits() || (plugin != nullptr && plugin->hasEnded())) return;
  // Soft references hold hidden classes too, which only the second of these lets go of.
  for (const SoftReferences soft : {SoftReferences::ClearToUnload, SoftReferences::Clear}) {
    if (soft == SoftReferences::Clear && !isOverSharedLimit()) {
      world_.get<Heap>().collect(mutator, SoftReferences::ClearToUnload, plugin);
    } else {
      collect(mutator, soft);
    }
    if (fits()) return;
  }
  const std::string reason =
      isOverOwnLimit() ? concat("the classes of the plug-in \"", plugin->name, "\" are limited to ",
                                plugin->options.limits.classBytes)
      : plugin != nullptr
          ? concat("the plug-in \"", plugin->name, "\" has used up its share of the Runtime's ", settings_.classBytes)
          : concat("classes are limited to ", settings_.classBytes);
  throwJava("java.lang.OutOfMemoryError", concat("Metaspace: ", reason, " bytes"));
}

void Loaders::chargeClassMemory(ClassSpace& space, std::size_t bytes) {
  const std::lock_guard guard(mutex_);
  space.classBytes += bytes;
  classBytes_ += bytes;
  if (PluginState* plugin = space.loader().plugin()) plugin->classBytes += bytes;
}

void Loaders::refundClassMemory(const ClassSpace& space) {
  classBytes_ -= space.classBytes;
  if (PluginState* plugin = space.loader().plugin()) plugin->classBytes -= space.classBytes;
}

}  // namespace classload::vm
