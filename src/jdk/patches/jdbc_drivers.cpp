// DriverManager looks for drivers once, with the context loader of its first caller. Every other plug-in that bundles a
// driver, and every later version of the first, would get "No suitable driver". So it looks once for each plug-in.

#include "jdk/patches/patches.hpp"
#include "model/plugin_state.hpp"
#include "runtime/fields.hpp"
#include "runtime/monitors.hpp"

namespace classload::vm {
namespace {

void findJdbcDrivers(Thread& thread, const NativeCall& call) {
  PluginState* plugin = thread.actingPlugin();
  if (plugin == nullptr) {
    call.runBytecode(thread);
    return;
  }
  if (plugin->hasFoundDrivers) return;
  const RuntimeClass& manager = *call.self.method->owner;
  const MonitorGuard lock(thread, getStatic(thread, manager, "lockForInitDrivers"));
  // The JDK's own flag goes on standing for the code outside plug-ins.
  const bool outside = getStatic<bool>(thread, manager, "driversInitialized");
  const ScopeExit restore([&] { setStatic(manager, "driversInitialized", outside); });
  setStatic(manager, "driversInitialized", false);
  call.runBytecode(thread);
  plugin->hasFoundDrivers = !thread.isStopping();
}

}  // namespace

void addJdbcDriverPatches(NativeTable& natives) {
  natives.add("java/sql/DriverManager", {{"ensureDriversInitialized", patch<findJdbcDrivers>}});
}

}  // namespace classload::vm
