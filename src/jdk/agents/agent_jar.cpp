// Starting an agent from its jar.

#include <classload/sources.hpp>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "jdk/agents/agents.hpp"
#include "jdk/agents/class_path_growth.hpp"
#include "link/engine.hpp"
#include "loader/built_in_loader.hpp"
#include "loader/loaders.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"
#include "source/path/location_rules.hpp"

namespace classload::vm {
namespace {

struct AgentManifest {
  std::string className;
  std::vector<std::string> bootClassPath;
};

/// The messages begin as those of `java` do.
AgentManifest readAgentManifest(const AgentJar& agent) {
  const std::string unreadable = "Error opening zip file or JAR manifest missing : " + agent.path;
  std::shared_ptr<const Manifest> manifest;
  std::string file;
  try {
    const JarSource jar(agent.path);
    manifest = Manifest::of(jar);
    file = jar.file();
  } catch (const SourceError& error) {
    throw Error(concat(unreadable, '\n', error.what()));
  }
  if (!manifest) throw Error(unreadable);
  // For agents, `java` also reads a last line that has no line break.
  manifest = std::make_shared<Manifest>(Bytes::copyOf(concat(manifest->content().text(), '\n')), agent.path);

  const std::string_view attribute = agent.isLauncherAgent ? "Launcher-Agent-Class" : "Premain-Class";
  AgentManifest found{std::string(trimmed(manifest->main().get(attribute).value_or(""))), {}};
  if (found.className.empty()) throw Error(concat("Failed to find ", attribute, " manifest attribute in ", agent.path));
  // Each entry is the path of a URI, and a relative one starts at the folder of the agent's jar.
  for (const std::string_view entry : splitAtAny(manifest->main().get("Boot-Class-Path").value_or(""), " ")) {
    const std::string path = decodeUrlPath(withoutQuery(entry));
    if (path.empty()) continue;
    found.bootClassPath.push_back(path.starts_with('/') ? path : file.substr(0, file.rfind('/') + 1) + path);
  }
  return found;
}

}  // namespace

void startAgent(Thread& thread, const AgentJar& agent) {
  AgentManifest manifest;
  {
    const SafeRegion safe(thread);
    manifest = readAgentManifest(agent);
  }
  thread.world().get<Engine>().prepareThread(thread);
  const LocalScope scope(thread);
  for (const std::string& path : manifest.bootClassPath) {
    BuiltInLoader::of(thread.world().get<Loaders>().bootstrap())
        .append(LocationAccess::make(path, LocationRules::Part));
  }
  if (!agent.isLauncherAgent) appendJarToSystemLoader(thread, agent.path);

  Ref instrumentation = newInstrumentation(thread);
  Ref className = newString(thread, manifest.className);
  Ref options = agent.options ? newString(thread, *agent.options) : nullptr;
  try {
    if (agent.isLauncherAgent) {
      callVirtual<void>(thread, instrumentation, "loadClassAndCallAgentmain", {}, className, options);
    } else {
      callVirtual<void>(thread, instrumentation, "loadClassAndCallPremain", {}, className, options);
    }
  } catch (const JavaException& error) {
    // The JDK calls the agent by reflection.
    if (error.javaType() != "java.lang.reflect.InvocationTargetException") throw;
    throwObject(thread, callVirtual<Ref>(thread, throwableOf(thread, error), "getCause", "()Ljava/lang/Throwable;"));
  }
}

}  // namespace classload::vm
