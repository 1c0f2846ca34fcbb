#include "diagnose/explain/module_survey.hpp"

#include "base/url.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/layers/host_layer.hpp"
#include "loader/loaders.hpp"
#include "loader/system_modules.hpp"
#include "source/file.hpp"

namespace classload::vm {
namespace {

ModuleEntry entryOf(const Loader& loader, const FoundModule& found, std::string unusedReason) {
  const ModuleDeclaration& declared = found.declared;
  ModuleEntry entry{.place = {found.location, 0, loader.name(), declared.name},
                    .version = declared.version,
                    .isAutomatic = declared.isAutomatic,
                    .unusedReason = std::move(unusedReason)};
  for (const ModuleRequires& each : declared.requirements) entry.requiredModules.push_back(modifiedToUtf8(each.module));
  return entry;
}

/// `java` passes over these in silence.
void addBarrenElements(Mutator& mutator, const Loader& system, std::span<const ModuleEntry> modules,
                       std::vector<PathEntry>& entries) {
  const ClassPath& modulePath = mutator.world().get<Loaders>().settings().modules.modulePath;
  const SafeRegion safe(mutator);
  for (const Location& location : modulePath.locations()) {
    const std::string& text = location.text();
    if (location.source() || !schemeOf(text).empty()) continue;
    const std::string stem = text.substr(0, text.find_last_not_of('/') + 1);
    const auto isWithin = [&](const ModuleEntry& module) {
      return stem.empty() || (module.place.location + '/').starts_with(stem + '/');
    };
    if (std::any_of(modules.begin(), modules.end(), isWithin)) continue;
    entries.push_back({{text, 0, system.name()},
                       {},
                       pathExists(text) ? "it is on the module path, but holds no module"
                                        : "it is on the module path, but there is no such file or folder"});
  }
}

}  // namespace

std::string describeUnresolved(std::string_view module) {
  return concat("module ", module, " is not resolved; that needs `requires ", module, ";` or --add-modules ", module);
}

std::vector<UnusedModule> unusedModulesOf(Mutator& mutator, const Loader& loader) {
  const Loaders& loaders = mutator.world().get<Loaders>();
  const HostLayer* layer = layerOf(loader);
  const bool isSystem = loader.kind() == LoaderKind::System;
  if (!isSystem && (layer == nullptr || &layer->root() != &loader)) return {};
  std::vector<UnusedModule> unused;
  for (const FoundModule* found : isSystem ? loaders.modules().unresolved() : layer->unresolved()) {
    const std::string& name = found->declared.name;
    const Configuration& configuration = isSystem ? loaders.modules().configuration() : layer->configuration();
    if (const ResolvedModule* used = configuration.find(name)) {
      const bool isSameLayer = used->home == &configuration;
      unused.push_back({found, concat("module ", name, " is taken from ", used->found->location), isSameLayer});
    } else if (isSystem) {
      unused.push_back({found, describeUnresolved(name), loaders.settings().modules.mainModule.empty()});
    } else {
      unused.push_back(
          {found, concat("module ", name, " is not resolved, as no root of its layer requires it"), false});
    }
  }
  return unused;
}

void surveyModules(Mutator& mutator, const Loader& loader, PathSurvey& survey) {
  const std::size_t first = survey.modules.size();
  for (const Module* module : namedModulesOf(loader)) {
    survey.modules.push_back(entryOf(loader, *module->resolved()->found, {}));
    const SafeRegion safe(mutator);
    for (const PathElementPtr& element : module->contents()->elements()) {
      survey.entries.push_back({placeOf(loader, {module->contents(), module}, *element), {}, element->skipReason});
    }
  }
  for (UnusedModule& unused : unusedModulesOf(mutator, loader)) {
    survey.modules.push_back(entryOf(loader, *unused.found, std::move(unused.reason)));
  }
  if (loader.kind() == LoaderKind::System) {
    addBarrenElements(mutator, loader, std::span(survey.modules).subspan(first), survey.entries);
  }
}

}  // namespace classload::vm
