#include "cli/loader_tree.hpp"

#include <classload/tomcat.hpp>

#include <algorithm>
#include <boost/filesystem/operations.hpp>

#include "api/runtime_with_flags.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"

namespace classload::cli {
namespace {

/// "path" takes all that follows it, so that file names may have commas.
std::map<std::string, std::string> fieldsOf(const std::string& description) {
  std::map<std::string, std::string> fields;
  for (std::size_t start = 0; start < description.size();) {
    const std::size_t equals = description.find('=', start);
    const std::string key = description.substr(start, equals - start);
    if (equals == std::string::npos || (key != "name" && key != "parent" && key != "order" && key != "path")) {
      throw Error(vm::concat("--loader ", description, ": expected name=, parent=, order= or path= at \"", key, '"'));
    }
    const std::size_t end =
        key == "path" ? description.size() : std::min(description.find(',', equals), description.size());
    fields[key] = description.substr(equals + 1, end - equals - 1);
    start = end + 1;
  }
  if (fields["name"].empty() || fields["path"].empty())
    throw Error(vm::concat("--loader ", description, ": it needs name= and path="));
  return fields;
}

Delegation delegationOf(const std::string& order) {
  if (order.empty() || order == "parent-first") return Delegation::ParentFirst;
  if (order == "child-first") return Delegation::ChildFirst;
  throw Error("--loader: the order is parent-first or child-first, not " + order);
}

/// `java` would resolve none of them, and there would be nothing to look at.
Runtime::Options withAllModulesAsRoots(Runtime::Options options) {
  if (!options.modulePath.empty() && options.mainModule.empty()) options.addModules.emplace_back("ALL-MODULE-PATH");
  return options;
}

Runtime runtimeToDiagnose(Runtime::Options options, vm::VmFlags flags) {
  // With the whole JDK resolved, there would always be a warning about its incubator modules.
  if (!options.verifyJdk) flags.onModuleWarning = printWarning;
  return vm::RuntimeWithFlags::make(withAllModulesAsRoots(std::move(options)), flags);
}

std::string describeFailedWebapp(const std::string& name, const std::string& reason) {
  return vm::concat("Tomcat would not start ", name, ": ", reason);
}

}  // namespace

Runtime::Options optionsWithClasses(std::string_view command, const RuntimeFlags& flags, const TreeFlags& tree) {
  Runtime::Options options = flags.options();
  if (!flags.namesClasses() && !tree.namesClasses() && options.patchModules.empty()) {
    throw Error(
        vm::concat(command, " needs -cp PATH, --location URL, --war FILE, --tomcat FOLDER, --loader or -p PATH"));
  }
  return options;
}

Runtime::Options withLimits(Runtime::Options options, const HotSpotFlags& hotSpot) {
  if (!hotSpot.sizesHeap()) options.limits.heapBytes = std::min(options.limits.heapBytes, std::size_t{1} << 30);
  options.limits.threads = 256;
  options.limits.callTime = std::chrono::seconds(10);
  return options;
}

LoaderTree::LoaderTree(Runtime::Options options, const HotSpotFlags& hotSpot, const TreeFlags& flags)
    : hooks_(options.classPath.hooks()),
      properties_(options.properties),
      runtime_(runtimeToDiagnose(std::move(options), hotSpot.vmFlags())),
      trace_(runtime_, flags.traceFile, flags.force),
      loaders_{runtime_.systemLoader()} {
  if (!flags.tomcatBase.empty()) addTomcat(flags.tomcatBase);
  for (const std::string& war : flags.wars) {
    // A loader would skip it, and a check of nothing but the server's jars would pass.
    if (boost::system::error_code error; !boost::filesystem::exists(war, error))
      throw Error("--war: there is no " + war);
    const std::string name = boost::filesystem::path(war).remove_trailing_separator().stem().string();
    add(TomcatTree::webappLoader(name, runtime_.systemLoader(), war, false, hooks_));
  }
  for (const std::string& description : flags.loaders) addDescribed(description);
}

void LoaderTree::add(std::shared_ptr<ClassLoader> loader) {
  // Asking for its id is a loader's first use, from which on near misses are looked for in it.
  const auto isSame = [id = loader->id()](const auto& known) { return known->id() == id; };
  if (std::none_of(loaders_.begin(), loaders_.end(), isSame)) loaders_.push_back(std::move(loader));
}

void LoaderTree::addTomcat(const std::string& base) {
  const char* home = std::getenv("CATALINA_HOME");  // NOLINT(concurrency-mt-unsafe)
  const TomcatTree tree = TomcatTree::open(
      runtime_.systemLoader(), base, {.home = home != nullptr ? home : "", .hooks = hooks_, .properties = properties_});
  for (const std::string& warning : tree.warnings) printError(vm::concat("warning: ", escaped(warning), '\n'));
  failedWebapps_ = tree.failedWebapps;
  for (const auto& [name, reason] : failedWebapps_) {
    printError(vm::concat("warning: ", escaped(describeFailedWebapp(name, reason)), '\n'));
  }
  for (const auto& loader : {tree.common, tree.server, tree.shared}) add(loader);
  for (const auto& [name, loader] : tree.webapps) add(loader);
}

void LoaderTree::addDescribed(const std::string& description) {
  std::map<std::string, std::string> fields = fieldsOf(description);
  if (std::any_of(loaders_.begin(), loaders_.end(),
                  [&](const auto& loader) { return loader->name() == fields["name"]; })) {
    throw Error("--loader: there is a loader named " + fields["name"] + " already");
  }
  ClassPath path = ClassPath::parse(fields["path"]);
  for (const SourceHook& hook : hooks_) path = path.with(hook);
  add(UrlClassLoader::create(fields["name"], named(fields["parent"].empty() ? "app" : fields["parent"]), path,
                             delegationOf(fields["order"])));
}

std::shared_ptr<ClassLoader> LoaderTree::named(const std::string& name) const {
  if (name.empty()) return loaders_.back();
  if (const auto failed = failedWebapps_.find(name); failed != failedWebapps_.end()) {
    throw Error(describeFailedWebapp(name, failed->second));
  }
  std::vector<std::shared_ptr<ClassLoader>> all{runtime_.bootstrapLoader(), runtime_.platformLoader()};
  all.insert(all.end(), loaders_.begin(), loaders_.end());
  // A web application may be called "app" too, and is then the one that is meant.
  const auto found = std::find_if(all.rbegin(), all.rend(), [&](const auto& loader) { return loader->name() == name; });
  if (found != all.rend()) return *found;
  std::string names;
  for (const auto& loader : all) names += vm::concat(names.empty() ? "" : ", ", loader->name());
  throw Error(vm::concat("there is no loader named ", name, "; there are ", names));
}

void LoaderTree::finish(int status) const {
  trace_.write();
  exitNow(status);
}

}  // namespace classload::cli
