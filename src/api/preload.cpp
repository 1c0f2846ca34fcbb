#include <classload/preload.hpp>

#include <algorithm>
#include <memory_resource>
#include <unordered_set>

#include "api/access.hpp"
#include "base/parallel.hpp"
#include "loader/loader_delegate.hpp"
#include "source/path/search_path.hpp"

namespace classload {
namespace {

constexpr std::string_view kClassSuffix = ".class";

bool isJudged(std::string_view path) {
  return path.ends_with(kClassSuffix) && !path.starts_with("META-INF/") && path != "module-info.class" &&
         !path.ends_with("/module-info.class");
}

std::vector<std::string> filesOf(const vm::SearchPath& path, const vm::PathElement& element) {
  std::vector<std::string> files = path.list(element).value_or(std::vector<std::string>());
  const auto isVersioned = [](const std::string& file) { return file.starts_with("META-INF/versions/"); };
  const auto source = element.source.lock();
  if (!source || std::none_of(files.begin(), files.end(), isVersioned)) return files;
  // In a multi-release jar, a class that exists only below META-INF/versions/ is also listed under its plain name.
  // Leave those out.
  const std::vector<std::string> entries = source->list().value_or(std::vector<std::string>());
  const std::unordered_set<std::string_view> real(entries.begin(), entries.end());
  std::erase_if(files, [&](const std::string& file) { return !real.contains(file); });
  return files;
}

std::vector<std::string> withoutRepeats(std::vector<std::string> names) {
  std::vector<std::string> distinct;
  distinct.reserve(names.size());  // so that the views in `seen` stay valid
  std::pmr::monotonic_buffer_resource nodes(std::pmr::new_delete_resource());
  std::pmr::unordered_set<std::string_view> seen(names.size(), &nodes);
  for (std::string& name : names) {
    if (!seen.insert(distinct.emplace_back(std::move(name))).second) distinct.pop_back();
  }
  return distinct;
}

std::vector<std::string> classesOn(const vm::SearchPath& path) {
  std::vector<std::string> names;
  for (const vm::PathElementPtr& element : path.elements()) {
    if (element->origin == vm::PathElement::Origin::Manifest) continue;
    for (std::string& file : filesOf(path, *element)) {
      if (!isJudged(file)) continue;
      file.resize(file.size() - kClassSuffix.size());
      vm::replaceAll(file, '/', '.');
      names.push_back(std::move(file));
    }
  }
  return withoutRepeats(std::move(names));
}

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

}  // namespace

std::vector<std::string> listClasses(ClassLoader& loader) {
  return vm::enterWith(loader, [&](vm::Thread& thread, vm::Loader& target) {
    const bool hasPath = target.kind() == vm::LoaderKind::Host || target.kind() == vm::LoaderKind::System;
    const vm::SearchPath* path = hasPath ? delegateOf(target).ownPath() : nullptr;
    if (path == nullptr) throw Error(vm::concat("loader \"", loader.name(), "\" has no class path to list"));
    return vm::outside(thread, [&] { return classesOn(*path); });
  });
}

std::vector<Verdict> preload(ClassLoader& loader, const std::vector<std::string>& classNames,
                             const PreloadOptions& options) {
  if (options.upTo == ClassState::Initializing || options.upTo == ClassState::Failed) {
    throw Error("classes can be preloaded up to Loaded, Linked or Initialized");
  }
  std::vector<Verdict> verdicts(classNames.size());
  vm::forEachInParallel(classNames.size(), options.jobs, options.onProgress, [&](std::size_t index) {
    verdicts[index] = {classNames[index], judge(loader, classNames[index], options.upTo)};
  });
  return verdicts;
}

std::vector<Verdict> preload(ClassLoader& loader, const PreloadOptions& options) {
  return preload(loader, listClasses(loader), options);
}

}  // namespace classload
