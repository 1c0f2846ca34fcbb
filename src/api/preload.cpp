#include <classload/preload.hpp>

#include <algorithm>
#include <boost/thread/thread_only.hpp>
#include <unordered_set>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "source/search_path.hpp"

namespace classload {
namespace {

constexpr std::string_view kClassSuffix = ".class";
/// Neighbours in a jar share their supertypes, so threads that take runs of them seldom wait for each other.
constexpr std::size_t kLongestRun = 64;

bool isJudged(std::string_view path) {
  return path.ends_with(kClassSuffix) && !path.starts_with("META-INF/") && path != "module-info.class" &&
         !path.ends_with("/module-info.class");
}

std::vector<std::string> filesOf(const vm::SearchPath& path, const vm::PathElement& element) {
  std::vector<std::string> files = path.list(element).value_or(std::vector<std::string>());
  const auto isVersioned = [](const std::string& file) { return file.starts_with("META-INF/versions/"); };
  const auto source = element.source.lock();
  if (!source || std::none_of(files.begin(), files.end(), isVersioned)) return files;
  // The path also lists, under its plain name, a class that lies below META-INF/ alone.
  const std::vector<std::string> entries = source->list().value_or(std::vector<std::string>());
  const std::unordered_set<std::string_view> real(entries.begin(), entries.end());
  std::erase_if(files, [&](const std::string& file) { return !real.contains(file); });
  return files;
}

std::vector<std::string> classesOn(const vm::SearchPath& path) {
  std::vector<std::string> names;
  std::unordered_set<std::string> seen;
  for (const vm::PathElementPtr& element : path.elements()) {
    if (element->origin == vm::PathElement::Origin::Manifest) continue;
    for (const std::string& file : filesOf(path, *element)) {
      if (!isJudged(file)) continue;
      std::string name = vm::dotted(std::string_view(file).substr(0, file.size() - kClassSuffix.size()));
      if (seen.insert(name).second) names.push_back(std::move(name));
    }
  }
  return names;
}

std::optional<JavaException> judge(ClassLoader& loader, const std::string& name, ClassState upTo) {
  try {
    const Class type = loader.loadClass(name);
    if (upTo == ClassState::Linked) type.link();
    if (upTo == ClassState::Initialized) type.initialize();
    return std::nullopt;
  } catch (const JavaException& error) {
    return error;
  } catch (const SourceError& error) {
    return JavaException("java.io.IOException", error.what());
  }
}

class Preloading {
 public:
  Preloading(ClassLoader& loader, const std::vector<std::string>& names, const PreloadOptions& options)
      : loader_(loader), names_(names), options_(options), verdicts_(names.size()) {}

  std::vector<Verdict> run() && {
    const unsigned jobs = options_.jobs != 0 ? options_.jobs : std::max(1U, boost::thread::hardware_concurrency());
    run_ = std::clamp<std::size_t>(names_.size() / jobs / 4, 1, kLongestRun);
    std::vector<boost::thread> helpers;
    guarded([&] {
      while (helpers.size() + 1 < std::min<std::size_t>(jobs, names_.size())) {
        helpers.emplace_back([this] { guarded([this] { work(); }); });
      }
      work();
    });
    const boost::this_thread::disable_interruption uninterrupted;
    for (boost::thread& helper : helpers) helper.join();
    if (failure_) std::rethrow_exception(failure_);
    return std::move(verdicts_);
  }

 private:
  void guarded(vm::FunctionRef<void()> action) {
    try {
      action();
    } catch (...) {
      const std::lock_guard guard(mutex_);
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void work() {
    for (std::size_t first = next_.fetch_add(run_); first < names_.size(); first = next_.fetch_add(run_)) {
      for (std::size_t index = first; index < std::min(first + run_, names_.size()); ++index) {
        if (failed_) return;
        verdicts_[index] = {names_[index], judge(loader_, names_[index], options_.upTo)};
        if (!options_.onProgress) continue;
        const std::lock_guard guard(mutex_);
        options_.onProgress(++done_, names_.size());
      }
    }
  }

  ClassLoader& loader_;
  const std::vector<std::string>& names_;
  const PreloadOptions& options_;
  std::vector<Verdict> verdicts_;
  std::size_t run_ = 1;
  std::atomic<std::size_t> next_{0};
  std::atomic<bool> failed_{false};

  std::mutex mutex_;
  std::size_t done_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::vector<std::string> listClasses(ClassLoader& loader) {
  return vm::enterWith(loader, [&](vm::Thread& thread, vm::Loader& target) {
    const bool hasPath = target.kind() == vm::LoaderKind::Host || target.kind() == vm::LoaderKind::System;
    const vm::SearchPath* path = hasPath ? vm::searchPathOf(thread, target) : nullptr;
    if (path == nullptr) throw Error(vm::concat("loader \"", loader.name(), "\" has no class path to list"));
    return vm::outside(thread, [&] { return classesOn(*path); });
  });
}

std::vector<Verdict> preload(ClassLoader& loader, const std::vector<std::string>& classNames,
                             const PreloadOptions& options) {
  if (options.upTo == ClassState::Initializing || options.upTo == ClassState::Failed) {
    throw Error("classes can be preloaded up to Loaded, Linked or Initialized");
  }
  return Preloading(loader, classNames, options).run();
}

std::vector<Verdict> preload(ClassLoader& loader, const PreloadOptions& options) {
  return preload(loader, listClasses(loader), options);
}

}  // namespace classload
