#pragma once

#include <classload/testing/class_builder.hpp>

#include <vector>

#include "model/class_factory.hpp"
#include "model/loader.hpp"
#include "model/world.hpp"

namespace classload::test {

using testing::ClassBuilder;

/// A World with no parts, whose classes are made by hand. It serves the tests of the parts that come before loader/.
struct BareWorld {
  /// The supertypes are those that are passed, whatever the class file names.
  vm::RuntimeClass& define(vm::Loader& loader, const ClassBuilder& builder, vm::RuntimeClass* superclass,
                           const std::vector<vm::RuntimeClass*>& interfaces = {}) {
    vm::ClassSpace& space = loader.space();
    vm::FileContent content{builder.build()};
    vm::ClassStore::addChecksum(content);
    const vm::ClassFile file = vm::parseClassFile(content.bytes, {}, parsed);
    vm::RuntimeClass& made = vm::makeClass(space, {world.store.add(file, content, {}, vm::Retention::WhileUsed),
                                                   file.name(), superclass, interfaces, false, loader.isBootstrap()});
    space.add(made);
    return made;
  }
  /// A subclass of Object in the bootstrap loader.
  vm::RuntimeClass& define(const ClassBuilder& builder) { return define(boot, builder, &object); }
  vm::RuntimeClass& arrayOf(vm::RuntimeClass& component) { return vm::makeArrayClass(component, object, {}); }
  vm::RuntimeClass& arrayOf(char type) { return arrayOf(vm::makePrimitiveClass(boot.space(), type)); }
  /// A loader that can be unloaded.
  vm::Loader makeLoader() { return {2, vm::LoaderKind::Host, "plugin", &boot}; }

  vm::World world;
  vm::Arena parsed;
  vm::Loader boot{1, vm::LoaderKind::Bootstrap, "bootstrap", nullptr};
  vm::RuntimeClass& object =
      define(boot, ClassBuilder("java.lang.Object").extends("").method("<init>", "()V", "return"), nullptr);
};

}  // namespace classload::test
