#include <classload/class_registry.hpp>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "api/runtime_parts.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload {
namespace {

using vm::Loaders;
using vm::Thread;

std::vector<std::shared_ptr<ClassLoader>> handlesOfLoaders(Thread& thread, const std::vector<vm::Loader*>& loaders) {
  std::vector<std::shared_ptr<ClassLoader>> handles;
  handles.reserve(loaders.size());
  for (vm::Loader* loader : loaders) handles.push_back(vm::handleOf(thread, *loader));
  return handles;
}

}  // namespace

std::optional<Class> ClassRegistry::find(std::string_view name, const ClassLoader& definingLoader) const {
  return vm::enter(threadRegistry_, [&](Thread& thread) {
    const vm::Loader& definer = vm::targetOf(thread, definingLoader);
    return vm::handleOf(thread, vm::isBinaryName(name) ? Loaders::find(definer, vm::internalName(name)) : nullptr);
  });
}

std::vector<Class> ClassRegistry::findAll(std::string_view name) const {
  return vm::enter(threadRegistry_, [&](Thread& thread) {
    if (!vm::isBinaryName(name)) return std::vector<Class>();
    return vm::handlesOf(thread, thread.world().get<Loaders>().findAll(thread, vm::internalName(name)));
  });
}

std::vector<Class> ClassRegistry::classesOf(const ClassLoader& loader) const {
  return vm::enter(threadRegistry_, [&](Thread& thread) {
    return vm::handlesOf(thread, Loaders::classesOf(vm::targetOf(thread, loader)));
  });
}

std::vector<std::shared_ptr<ClassLoader>> ClassRegistry::initiatingLoaders(const Class& type) const {
  return vm::enter(threadRegistry_, [&](Thread& thread) {
    return handlesOfLoaders(thread,
                            thread.world().get<Loaders>().initiatingLoaders(thread, vm::targetOf(thread, type)));
  });
}

std::vector<std::shared_ptr<ClassLoader>> ClassRegistry::loaders() const {
  return vm::enter(threadRegistry_,
                   [](Thread& thread) { return handlesOfLoaders(thread, thread.world().get<Loaders>().all(thread)); });
}

std::size_t ClassRegistry::size() const {
  return vm::enter(threadRegistry_, [](Thread& thread) { return thread.world().get<Loaders>().size(); });
}

}  // namespace classload
