#include <classload/preload.hpp>

#include <set>

#include "api/access.hpp"
#include "api/preload/loader_contents.hpp"
#include "base/parallel.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "model/class_origin.hpp"

namespace classload {
namespace {

std::optional<JavaException> judge(ClassLoader& loader, const std::string& name, ClassState upTo) {
  try {
    const Class type = loader.loadClass(name);
    if (upTo == ClassState::Loaded) {
      vm::enterWith(type, [](vm::Thread& /*thread*/, vm::RuntimeClass& loaded) { loaded.file.putAway(); });
    }
    if (upTo == ClassState::Linked) type.link();
    if (upTo == ClassState::Initialized) type.initialize();
    return std::nullopt;
  } catch (const JavaException& error) {
    return error;
  } catch (const SourceError& error) {
    return JavaException("java.io.IOException", error.what());
  }
}

/// Finds the classes that some entry classes name, directly or through each other.
class NamedClasses {
 public:
  NamedClasses(ClassLoader& loader, const std::vector<std::string>& entries) : loader_(loader) {
    definers_.insert(loader.id());
    for (const std::shared_ptr<ClassLoader>& behind : vm::moduleLoadersBehind(loader)) definers_.insert(behind->id());
    for (const std::string& entry : entries) meet(entry);
    const std::size_t entryCount = met_.size();
    for (std::size_t index = 0; index < met_.size(); ++index) {
      const std::string name = met_[index];
      if (follow(name, index < entryCount)) names_.push_back(name);
    }
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  void meet(const std::string& name) {
    if (seen_.insert(name).second) met_.push_back(name);
  }

  void meetClassesOf(const vm::ConstantPool& pool) {
    for (std::size_t index = 1; index < pool.size(); ++index) {
      if (pool.tag(index) != vm::Tag::Class) continue;
      const std::string_view name = pool.className(index);
      const std::string_view element = name.substr(vm::dimensionsOf(name));
      if (!name.starts_with('[')) meet(vm::binaryName(name));
      if (name.starts_with('[') && element.starts_with('L')) meet(vm::binaryName(vm::classNameOf(element)));
    }
  }

  /// Returns whether the class deserves a verdict.
  bool follow(const std::string& name, bool isEntry) {
    std::optional<Class> found;
    try {
      found = loader_.tryLoadClass(name);
    } catch (const JavaException&) {
      return true;
    } catch (const SourceError&) {
      return true;
    }
    if (!found) return isEntry;
    return vm::enterWith(*found, [&](vm::Thread& /*thread*/, const vm::RuntimeClass& type) {
      if (type.origin->isClassLibrary || !type.file.exists()) return isEntry;
      if (isEntry) definers_.insert(type.loader().id());
      if (!definers_.contains(type.loader().id())) return false;
      meetClassesOf(type.file.borrow()->pool);
      return true;
    });
  }

  ClassLoader& loader_;
  /// The loaders whose classes are followed: `loader_`, those of its modules, and those to which it leaves an entry
  /// class.
  std::set<std::uint64_t> definers_;
  std::set<std::string> seen_;
  std::vector<std::string> met_;
  std::vector<std::string> names_;
};

/// A class, and the loader to ask for it. Two modules of a layer may each have a class of one name.
struct Request {
  ClassLoader* loader;
  std::string className;
};

std::vector<Request> requestsFor(ClassLoader& loader, const std::vector<std::string>& classNames) {
  std::vector<Request> requests;
  requests.reserve(classNames.size());
  for (const std::string& name : classNames) requests.push_back({&loader, name});
  return requests;
}

/// With `mustHaveSome`, an empty list is refused unless it is complete. `front` keeps the loaders behind it.
std::vector<Request> listedBy(ClassLoader& front, bool mustHaveSome) {
  std::vector<Request> requests;
  const auto addListed = [&](ClassLoader& loader) {
    vm::enterWith(loader, [&](vm::Thread& thread, vm::Loader& target) {
      vm::LoaderContents::Listing listing = vm::LoaderContents(thread, target).list(thread);
      for (std::string& name : listing.classNames) requests.push_back({&loader, std::move(name)});
      if (!listing.isGiven || (mustHaveSome && requests.empty() && !listing.whyIncomplete.empty())) {
        vm::refuseUnlisted(target, listing);
      }
    });
  };
  for (const std::shared_ptr<ClassLoader>& behind : vm::moduleLoadersBehind(front)) addListed(*behind);
  addListed(front);
  return requests;
}

std::vector<Verdict> judgeAll(const ClassLoader& front, std::vector<Request> requests, const PreloadOptions& options) {
  if (options.upTo == ClassState::Initializing || options.upTo == ClassState::Failed) {
    throw Error("classes can be preloaded up to Loaded, Linked or Initialized");
  }
  std::vector<Verdict> verdicts(requests.size());
  vm::forEachInParallel(requests.size(), vm::jobsFor(front, options.jobs), options.onProgress, [&](std::size_t index) {
    Request& request = requests[index];
    verdicts[index].error = judge(*request.loader, request.className, options.upTo);
    verdicts[index].className = std::move(request.className);
  });
  return verdicts;
}

}  // namespace

std::vector<std::string> listClasses(ClassLoader& loader) {
  std::vector<std::string> names;
  for (Request& request : listedBy(loader, false)) names.push_back(std::move(request.className));
  return vm::asDistinctBinaryNames(std::move(names));
}

std::vector<Verdict> preload(ClassLoader& loader, const std::vector<std::string>& classNames,
                             const PreloadOptions& options) {
  return judgeAll(loader, requestsFor(loader, classNames), options);
}

std::vector<Verdict> preload(ClassLoader& loader, const PreloadOptions& options) {
  if (options.entryClasses.empty()) return judgeAll(loader, listedBy(loader, true), options);
  return preload(loader, NamedClasses(loader, options.entryClasses).names(), options);
}

}  // namespace classload
