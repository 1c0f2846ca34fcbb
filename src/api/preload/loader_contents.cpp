#include "api/preload/loader_contents.hpp"

#include <classload/loaders.hpp>
#include <classload/preload.hpp>

#include <algorithm>
#include <memory_resource>
#include <unordered_set>

#include "api/access.hpp"
#include "api/preload/java_urls.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/boot/java_loader.hpp"
#include "loader/layers/host_layer.hpp"
#include "loader/loaders.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kClassSuffix = ".class";

/// Turns the paths of class files into internal names, and drops all other paths.
std::vector<std::string> classesAmong(std::vector<std::string> files) {
  std::erase_if(files, [](std::string_view path) {
    return !path.ends_with(kClassSuffix) || path.starts_with("META-INF/") || path == "module-info.class" ||
           path.ends_with("/module-info.class");
  });
  for (std::string& file : files) file.resize(file.size() - kClassSuffix.size());
  return files;
}

/// In a multi-release jar, a class that exists only below META-INF/versions/ is also listed under its plain name.
void dropVersionedOnly(std::vector<std::string>& classes, const PathElement& element) {
  const auto source = element.manifest && element.manifest->isMultiRelease() ? element.source.lock() : nullptr;
  if (!source) return;
  const std::vector<std::string> plain = classesAmong(source->list().value_or(std::vector<std::string>()));
  const std::unordered_set<std::string_view> real(plain.begin(), plain.end());
  std::erase_if(classes, [&](const std::string& name) { return !real.contains(name); });
}

/// The classes that a host's subclass lists. Their files can be read if the subclass gives them as resources.
class ListedClasses final : public ByteSource {
 public:
  ListedClasses(std::shared_ptr<ClassLoader> loader, const std::vector<std::string>& classNames)
      : loader_(std::move(loader)) {
    for (const std::string& name : classNames) files_.push_back(classFilePath(name));
    index_.insert(files_.begin(), files_.end());
    for (const std::string& each : loader_->locations()) location_ += concat(location_.empty() ? "" : ", ", each);
    if (location_.empty()) location_ = "its own classes";
  }

  std::optional<Bytes> read(std::string_view path) const override {
    return index_.contains(path) ? Access::findResource(*loader_, path) : std::nullopt;
  }
  std::string location() const override { return location_; }
  std::optional<std::vector<std::string>> list() const override { return files_; }

 private:
  std::shared_ptr<ClassLoader> loader_;
  std::vector<std::string> files_;
  std::unordered_set<std::string_view> index_;
  std::string location_;
};

}  // namespace

std::vector<std::string> asDistinctBinaryNames(std::vector<std::string> names) {
  std::vector<std::string> distinct;
  distinct.reserve(names.size());  // so that the views in `seen` stay valid
  std::pmr::monotonic_buffer_resource nodes(std::pmr::new_delete_resource());
  std::pmr::unordered_set<std::string_view> seen(names.size(), &nodes);
  for (std::string& name : names) {
    replaceAll(name, '/', '.');
    if (!seen.insert(distinct.emplace_back(std::move(name))).second) distinct.pop_back();
  }
  return distinct;
}

std::optional<std::vector<std::string>> OwnPath::classesIn(const PathElement& element) const {
  std::optional<std::vector<std::string>> all = files->list(element);
  if (!all) return std::nullopt;
  std::vector<std::string> classes = classesAmong(std::move(*all));
  if (module == nullptr) return classes;
  std::erase_if(classes, [&](const std::string& name) { return !module->contains(utf8ToModified(packageOf(name))); });
  return classes;
}

LoaderContents::LoaderContents(Thread& thread, Loader& loader)
    : classPath_(delegateOf(loader).ownPath()), kind_(loader.kind()) {
  for (const Module* module : namedModulesOf(loader)) paths_.push_back({module->contents(), module});
  if (kind_ == LoaderKind::Java) {
    madePath_ = pathOfUrlClassLoader(thread, loader);
    classPath_ = madePath_.get();
  } else if (kind_ == LoaderKind::Host) {
    const std::shared_ptr<ClassLoader> handle = handleOf(thread, loader);
    const ClassLoader& host = *handle;
    definesNothing_ = typeid(host) == typeid(FilterClassLoader) || (layerOf(loader) != nullptr && paths_.empty());
    isSubclass_ = typeid(host) != typeid(UrlClassLoader);
    if (const std::optional<std::vector<std::string>> listed = delegateOf(loader).classNames(thread)) {
      addListed(thread, loader, *listed);
      return;
    }
  }
  if (classPath_ != nullptr) paths_.push_back({classPath_});
}

void LoaderContents::addListed(Thread& thread, Loader& loader, const std::vector<std::string>& classNames) {
  const std::shared_ptr<ClassLoader> host = handleOf(thread, loader);
  const SafeRegion safe(thread);
  const ClassPath path{Location(std::make_shared<ListedClasses>(host, classNames))};
  madePath_ = std::make_unique<SearchPath>(path, SearchPath::Options{.followManifests = false});
  paths_.push_back({madePath_.get()});
}

LoaderContents::Listing LoaderContents::list(Mutator& mutator) const {
  if (definesNothing_) return {};
  const bool isJdks = kind_ < LoaderKind::System;
  if (isJdks && paths_.front().module == nullptr) return {{}, "its classes are the JDK's", false};
  if (paths_.empty()) {
    return {{}, kind_ == LoaderKind::Java ? "it is no URLClassLoader" : "its classNames() gives no list", false};
  }
  const SafeRegion safe(mutator);
  Listing listing;
  std::string skipped;
  bool hasElements = false;
  for (const OwnPath& path : paths_) {
    if (isJdks && path.module == nullptr) continue;  // of the JDK's loaders, only the patches are the user's
    for (const PathElementPtr& element : path.files->elements()) {
      hasElements = true;
      if (element->origin == PathElement::Origin::Manifest) continue;
      if (element->skipped()) {
        skipped += concat("; skipped ", element->location, " (", element->skipReason, ')');
      } else if (std::optional<std::vector<std::string>> classes = path.classesIn(*element)) {
        dropVersionedOnly(*classes, *element);
        std::move(classes->begin(), classes->end(), std::back_inserter(listing.classNames));
      } else {
        listing.whyIncomplete = element->location + " can be searched, but not listed";
      }
    }
  }
  listing.classNames = asDistinctBinaryNames(std::move(listing.classNames));
  if (!listing.classNames.empty() || !listing.whyIncomplete.empty()) return listing;
  // Loaders that make or fetch their classes often extend a URL loader, and give it no URLs.
  if (kind_ == LoaderKind::Java) return {{}, "its getURLs() leads to no class" + skipped, false};
  if (isSubclass_ && !hasElements) listing.whyIncomplete = "its class path is empty, and classNames() gives no list";
  if (kind_ == LoaderKind::System && !mutator.world().get<Loaders>().modules().unresolved().empty()) {
    listing.whyIncomplete =
        "modules on its module path are not resolved, which ALL-MODULE-PATH in addModules would mend";
  }
  return listing;
}

std::vector<std::shared_ptr<ClassLoader>> moduleLoadersBehind(const ClassLoader& front) {
  return enterWith(front, [](Thread& thread, const Loader& loader) {
    std::vector<Module*> modules;
    if (loader.kind() == LoaderKind::System) modules = thread.world().get<Loaders>().modules().patched();
    if (const HostLayer* layer = layerOf(loader); layer != nullptr && &layer->root() == &loader) {
      for (const auto& [name, module] : layer->configuration().modules()) modules.push_back(module.defined);
    }
    std::vector<std::shared_ptr<ClassLoader>> behind;
    for (const Module* module : modules) {
      if (&module->loader() == &loader) continue;
      std::shared_ptr<ClassLoader> handle = handleOf(thread, module->loader());
      if (std::count(behind.begin(), behind.end(), handle) == 0) behind.push_back(std::move(handle));
    }
    return behind;
  });
}

void refuseUnlisted(const Loader& loader, const LoaderContents::Listing& listing) {
  throw Error(concat("loader \"", loader.name(), "\" names no class to check or preload: ", listing.whyIncomplete,
                     ". Name entry classes to start from"));
}

unsigned jobsFor(const ClassLoader& loader, unsigned jobs) {
  if (jobs != 0) return jobs;
  return enterWith(loader, [](Thread& thread, const Loader& target) {
    return target.kind() == LoaderKind::Java && !isParallelCapable(thread, target.object()) ? 1U : 0U;
  });
}

}  // namespace classload::vm

std::optional<std::vector<std::string>> classload::listClasses(const ByteSource& source) {
  std::optional<std::vector<std::string>> files = source.list();
  if (!files) return std::nullopt;
  return vm::asDistinctBinaryNames(vm::classesAmong(std::move(*files)));
}
