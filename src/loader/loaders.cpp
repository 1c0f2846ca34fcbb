#include "loader/loaders.hpp"

#include <boost/filesystem/operations.hpp>

#include "loader/built_in_loader.hpp"
#include "loader/constraints.hpp"
#include "loader/path_loading.hpp"
#include "loader/system_modules.hpp"
#include "loader/tables.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

/// How many bytes a new loader counts towards the next collection. The figure is high because a loader holds open
/// files, which run out before memory does.
constexpr std::size_t kPressurePerLoader = std::size_t{128} << 10;
constexpr std::size_t kPressurePerHiddenSpace = std::size_t{8} << 10;
constexpr int kFeatureOfCore = 25;
constexpr int kMajorVersionBeforeJava1 = 44;

ClassPath extensionPathOf(const LoaderSettings& settings) {
  if (settings.extensionPath.empty()) {
    const bool hasFolder = settings.jdk && !settings.jdk->extensionFolder.empty();
    return hasFolder ? ClassPath{settings.jdk->extensionFolder + "/*"} : ClassPath();
  }
  ClassPath expanded;
  for (const Location& location : settings.extensionPath.locations()) {
    boost::system::error_code notAFolder;
    if (!location.source() && boost::filesystem::is_directory(location.text(), notAFolder)) {
      expanded.add(boost::filesystem::path(location.text()) / "*");
    }
    expanded.add(location);
  }
  for (const SourceHook& hook : settings.extensionPath.hooks()) expanded = expanded.with(hook);
  return expanded;
}

std::unique_ptr<Loader> makeLoader(World& world, std::uint64_t id, LoaderKind kind, std::string name, Loader* parent,
                                   std::unique_ptr<LoaderDelegate> delegate) {
  auto loader = std::make_unique<Loader>(id, kind, std::move(name), parent);
  loader->setTables(std::make_shared<LoaderTables>(world, *loader, std::move(delegate)));
  return loader;
}

}  // namespace

LoaderDelegate& delegateOf(const Loader& loader) { return *tablesOf(loader).delegate; }

Loaders::Loaders(World& world, LoaderSettings settings)
    : world_(world),
      settings_(std::move(settings)),
      constraints_(std::make_unique<LoaderConstraints>()),
      lockWaits_(std::make_unique<LockWaits>()) {
  world.install(*this);
  addBuiltInLoaders();

  const std::optional<JdkHome>& jdk = settings_.jdk;
  const bool hasImage = jdk && !jdk->image.empty();
  modules_ = std::make_unique<SystemModules>(*this, hasImage ? std::make_unique<Jimage>(jdk->image) : nullptr);
  if (!hasImage) {
    const ClassPath library = jdk ? ClassPath(jdk->bootJars) : ClassPath{settings_.core};
    classLibraryPath_ = std::make_unique<SearchPath>(library, searchOptionsFor(world, bootstrap()));
  }
  modules_->configure(world);
}

Loaders::~Loaders() {
  doomed_.destroy();
  living_.destroy();
}

void Loaders::addBuiltInLoaders() {
  const auto addOne = [&](LoaderKind kind, const char* name, Loader* parent, const ClassPath& path) {
    Loader& loader = *living_.loaders.emplace_back(
        makeLoader(world_, nextId_++, kind, name, parent, std::make_unique<BuiltInLoader>(*this)));
    BuiltInLoader::of(loader).attach(world_, loader, path);
    return &loader;
  };
  builtIn_[0] = addOne(LoaderKind::Bootstrap, "bootstrap", nullptr, settings_.bootAppend);
  builtIn_[1] = addOne(LoaderKind::Platform, "platform", builtIn_[0], extensionPathOf(settings_));
  builtIn_[2] = addOne(LoaderKind::System, "app", builtIn_[1], settings_.classPath);
}

std::uint16_t Loaders::highestMajorVersion() const {
  return static_cast<std::uint16_t>(kMajorVersionBeforeJava1 +
                                    (settings_.jdk ? settings_.jdk->feature : kFeatureOfCore));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
std::vector<std::string> Loaders::locationsOf(const Loader& builtIn) const {
  return BuiltInLoader::of(builtIn).locations();
}

std::unique_ptr<Loader> Loaders::create(Mutator& mutator, LoaderKind kind, std::string name, Loader& parent,
                                        std::unique_ptr<LoaderDelegate> delegate) {
  mutator.keep(parent.space());
  world_.get<Heap>().addLoaderPressure(kPressurePerLoader);
  world_.get<Heap>().addPressure(mutator, 0);
  return makeLoader(world_, nextId_++, kind, std::move(name), &parent, std::move(delegate));
}

Loader& Loaders::enlist(Mutator& mutator, std::unique_ptr<Loader> loader, PluginState* plugin) {
  mutator.keep(loader->space());
  const std::lock_guard guard(mutex_);
  PluginState* inherited = plugin != nullptr ? plugin : loader->parent()->plugin();
  if (inherited != nullptr && loader->plugin() == nullptr) loader->joinPlugin(inherited->shared_from_this());
  return *living_.loaders.emplace_back(std::move(loader));
}

void Loaders::addPlugin(Loader& root, const std::shared_ptr<PluginState>& plugin) {
  if (root.isBuiltIn()) throw Error(concat("the Runtime's own loader \"", root.name(), "\" cannot be a Plugin"));
  const std::lock_guard guard(mutex_);
  PluginState* enclosing = root.plugin();
  if (enclosing != nullptr && enclosing->loaderId == root.id()) {
    throw Error(concat("loader \"", root.name(), "\" has been made a Plugin before"));
  }
  world_.get<Heap>().addPlugin(plugin);
  hasPlugins_ = true;
  for (const std::unique_ptr<Loader>& loader : living_.loaders) {
    if (loader->plugin() != enclosing || !loader->isAtOrBelow(root)) continue;
    loader->joinPlugin(plugin);
    plugin->classBytes += loader->space().classBytes;
  }
  for (const std::unique_ptr<ClassSpace>& space : living_.hiddenSpaces) {
    if (space->loader().plugin() == plugin.get()) plugin->classBytes += space->classBytes;
  }
  if (enclosing != nullptr) enclosing->classBytes -= plugin->classBytes;
}

ClassSpace& Loaders::createHiddenSpace(Mutator& mutator, Loader& loader) {
  world_.get<Heap>().addPressure(mutator, kPressurePerHiddenSpace);
  const std::lock_guard guard(mutex_);
  ClassSpace& space = *living_.hiddenSpaces.emplace_back(std::make_unique<ClassSpace>(loader, false));
  space.dependOn(loader.space());
  mutator.keep(space);
  return space;
}

std::vector<Loader*> Loaders::all(Mutator& mutator) const {
  const std::lock_guard guard(mutex_);
  std::vector<Loader*> loaders;
  loaders.reserve(living_.loaders.size());
  for (const std::unique_ptr<Loader>& loader : living_.loaders) {
    mutator.keep(loader->space());
    loaders.push_back(loader.get());
  }
  return loaders;
}

RuntimeClass* Loaders::find(const Loader& definer, std::string_view name) {
  RuntimeClass* recorded = definer.findLoaded(name);
  return recorded != nullptr && &recorded->loader() == &definer ? recorded : nullptr;
}

std::vector<RuntimeClass*> Loaders::findAll(Mutator& mutator, std::string_view name) const {
  std::vector<RuntimeClass*> found;
  for (const Loader* loader : all(mutator)) {
    if (RuntimeClass* defined = find(*loader, name)) found.push_back(defined);
  }
  return found;
}

std::vector<RuntimeClass*> Loaders::classesOf(Loader& definer) {
  std::vector<RuntimeClass*> classes = definer.space().classes();
  std::erase_if(classes, [](const RuntimeClass* type) { return type->isHidden; });
  return classes;
}

std::vector<Loader*> Loaders::initiatingLoaders(Mutator& mutator, const RuntimeClass& type) const {
  std::vector<Loader*> loaders = all(mutator);
  std::erase_if(loaders, [&](const Loader* loader) { return loader->findLoaded(type.name) != &type; });
  return loaders;
}

std::size_t Loaders::size() const {
  const std::lock_guard guard(mutex_);
  std::size_t count = 0;
  for (const std::unique_ptr<Loader>& loader : living_.loaders) count += tablesOf(*loader).definedCount;
  return count;
}

}  // namespace classload::vm
