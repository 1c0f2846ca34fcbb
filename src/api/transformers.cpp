// The members of Runtime and ClassLoader that change classes as they are defined.

#include <classload/runtime.hpp>

#include "api/access.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/agents/agents.hpp"
#include "loader/loaders.hpp"
#include "loader/tables.hpp"

namespace classload {
namespace {

vm::Transformers::Step stepFor(Transformer transformer) {
  if (!transformer) throw Error("the transformer is null");
  return [transformer = std::move(transformer)](vm::Mutator& mutator, const vm::PendingClass& pending) {
    if (pending.origin.isClassLibrary) return std::optional<Bytes>();
    const std::string name = vm::nameOf(pending).value_or("");
    const std::shared_ptr<ClassLoader> loader = vm::handleOf(mutator, pending.loader);
    std::optional<Bytes> result = vm::outside(mutator, [&] {
      return transformer({vm::binaryName(name), *loader, pending.origin.location, pending.file});
    });
    // The new code may call a class of the host's, which a named module does not read.
    vm::Module& module = vm::moduleFor(pending, name);
    if (result && module.isNamed()) module.addReads(vm::Audience::allUnnamed());
    return result;
  };
}

}  // namespace

void Runtime::addTransformer(Transformer transformer) {
  vm::Transformers::Step step = stepFor(std::move(transformer));
  vm::enter(vm::Access::threadRegistryOf(*this),
            [&](vm::Thread& thread) { thread.world().get<vm::Loaders>().transformers().add(std::move(step)); });
}

void ClassLoader::addTransformer(Transformer transformer) {
  vm::Transformers::Step step = stepFor(std::move(transformer));
  vm::enterWith(*this, [&](vm::Thread& /*thread*/, vm::Loader& loader) {
    vm::tablesOf(loader).transformers.add(std::move(step));
  });
}

void Runtime::startAgent(const std::string& jar, const std::optional<std::string>& options) {
  if (javaVersion() == 0) throw Error("the built-in core cannot run an agent: that takes a JDK");
  vm::enter(vm::Access::threadRegistryOf(*this), [&](vm::Thread& thread) {
    const vm::CalledCode called(thread, thread.world().get<vm::Loaders>().system());
    vm::startAgent(thread, {jar, options});
  });
}

}  // namespace classload
