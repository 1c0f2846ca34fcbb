#include "api/access.hpp"
#include "api/runtime_parts.hpp"
#include "jdk/boot/module_objects.hpp"
#include "runtime/calls.hpp"
#include "runtime/mirrors.hpp"

namespace classload {
namespace vm {
namespace {

Ref newServiceLoader(Thread& thread, Loader& loader, RuntimeClass& service) {
  // An unnamed module may use any service, and this constructor does not ask whether the service is exported to it.
  thread.prepare();
  return construct(thread, "java/util/ServiceLoader", "(Ljava/lang/Module;Ljava/lang/Class;Ljava/lang/ClassLoader;)V",
                   objectOfModule(thread, unnamedModuleOf(loader)), mirrorOf(thread, service),
                   thread.world().get<ClassLibrary>().loaderObject(thread, loader));
}

}  // namespace
}  // namespace vm

std::vector<Object> ClassLoader::services(std::string_view name) {
  return vm::enterWith(*this, [&](vm::Thread& thread, vm::Loader& loader) {
    if (vm::RuntimeParts::of(thread).javaHome().empty()) {
      throw Error(
          vm::concat("finding the providers of ", name, " needs a JDK: the built-in core has no ServiceLoader"));
    }
    vm::RuntimeClass& service = vm::targetOf(thread, loadClass(name));
    const vm::CalledCode called(thread, vm::contextLoaderFor(thread, loader));
    auto* providers = vm::callVirtual<vm::Ref>(thread, vm::newServiceLoader(thread, loader, service), "iterator",
                                               "()Ljava/util/Iterator;");
    std::vector<Object> instances;
    while (vm::callVirtual<bool>(thread, providers, "hasNext", "()Z")) {
      instances.push_back(
          vm::handleOf(thread, vm::callVirtual<vm::Ref>(thread, providers, "next", "()Ljava/lang/Object;")));
    }
    return instances;
  });
}

}  // namespace classload
