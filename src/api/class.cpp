#include <classload/handles.hpp>

#include <limits>

#include "api/access.hpp"
#include "api/callbacks/bound_natives.hpp"
#include "api/callbacks/implement.hpp"
#include "api/invocation.hpp"
#include "api/overloads.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/initialization.hpp"
#include "link/linking.hpp"
#include "loader/definition.hpp"
#include "loader/loading.hpp"

namespace classload {
namespace {

using vm::RuntimeClass;
using vm::Thread;

/// For what may run Java code.
template <class Work>
void use(const Class& handle, const Work& work) {
  vm::enterWith(handle, [&](Thread& thread, RuntimeClass& type) {
    const vm::CalledCode called(thread, vm::contextLoaderFor(thread, type.loader()));
    work(thread, type);
  });
}

/// For what only reads the class.
template <class Work>
auto inspect(const Class& handle, const Work& work) {
  return vm::enterWith(handle, [&](Thread& /*thread*/, const RuntimeClass& type) { return work(type); });
}

ClassState stateOf(const RuntimeClass& type) {
  switch (type.stage.load()) {
    case vm::LifeStage::Loaded: return ClassState::Loaded;
    case vm::LifeStage::Linked: return ClassState::Linked;
    case vm::LifeStage::Initializing: return ClassState::Initializing;
    case vm::LifeStage::Initialized: return ClassState::Initialized;
    default: return ClassState::Failed;
  }
}

}  // namespace

std::string Class::name() const {
  return inspect(*this, [](const RuntimeClass& type) { return type.binaryName(); });
}

std::shared_ptr<ClassLoader> Class::loader() const {
  return vm::enterWith(*this, [](Thread& thread, RuntimeClass& type) { return vm::handleOf(thread, type.loader()); });
}

std::string Class::origin() const {
  return inspect(*this, [](const RuntimeClass& type) { return type.origin->location; });
}

ClassState Class::state() const { return inspect(*this, stateOf); }

void Class::link() const { use(*this, vm::linkAheadOfUse); }

void Class::initialize() const {
  use(*this, [](Thread& thread, RuntimeClass& type) { vm::initializeClass(thread, type, vm::kHostTrigger); });
}

std::optional<Class> Class::superclass() const {
  return vm::enterWith(*this, [](Thread& thread, RuntimeClass& type) {
    return vm::handleOf(thread, type.isInterface() ? nullptr : type.superclass);
  });
}

std::vector<Class> Class::interfaces() const {
  return vm::enterWith(*this,
                       [](Thread& thread, RuntimeClass& type) { return vm::handlesOf(thread, type.interfaces); });
}

std::optional<Class> Class::componentType() const {
  return vm::enterWith(*this, [](Thread& thread, RuntimeClass& type) { return vm::handleOf(thread, type.component); });
}

std::uint16_t Class::modifiers() const {
  // To Modifier, ACC_SUPER would read as "synchronized".
  return inspect(
      *this, [](const RuntimeClass& type) { return static_cast<std::uint16_t>(type.flags.bits & ~vm::acc::kSuper); });
}

bool Class::isInterface() const { return vm::AccessFlags{modifiers()}.isInterface(); }

bool Class::isArray() const {
  return inspect(*this, [](const RuntimeClass& type) { return type.isArray(); });
}

bool Class::isAssignableFrom(const Class& other) const {
  return vm::enterWith(
      *this, [&](Thread& thread, RuntimeClass& type) { return vm::targetOf(thread, other).isSubtypeOf(type); });
}

bool Class::isInstance(const Object& object) const {
  return vm::enterWith(*this, [&](Thread& thread, RuntimeClass& type) {
    return vm::targetOf(thread, object)->type().isSubtypeOf(type);
  });
}

std::vector<FieldDescription> Class::fields() const {
  return inspect(*this, [](const RuntimeClass& type) {
    std::vector<FieldDescription> fields;
    for (const vm::RuntimeField& field : type.fields) {
      fields.push_back({vm::modifiedToUtf8(field.name()), vm::modifiedToUtf8(field.descriptor()), field.flags().bits});
    }
    return fields;
  });
}

std::vector<Method> Class::methods() const {
  return vm::enterWith(*this, [](Thread& thread, RuntimeClass& type) {
    std::vector<Method> methods;
    for (vm::RuntimeMethod& method : type.methods) {
      if (vm::isOpenToHost(method)) methods.push_back(vm::handleOf(thread, method));
    }
    return methods;
  });
}

Method Class::method(std::string_view name, std::string_view descriptor) const {
  return vm::enterWith(*this, [&](Thread& thread, RuntimeClass& type) {
    return vm::handleOf(thread, vm::onlyMethod(type, vm::MethodName(vm::concat(name, descriptor))));
  });
}

Object Class::newArray(std::size_t length) const {
  return vm::enterWith(*this, [&](Thread& thread, RuntimeClass& type) {
    if (type.type == 'V') throw Error("there is no array of void");
    if (length > std::numeric_limits<std::int32_t>::max()) throw Error("a Java array cannot be that long");
    return vm::handleOf(thread, thread.newArray(vm::arrayClassOf(thread, type), static_cast<std::int32_t>(length)));
  });
}

void Class::readStatic(std::string_view name, bool initializes, detail::Output result) const {
  use(*this, [&](Thread& thread, RuntimeClass& type) {
    vm::RuntimeField& field = vm::findField(type, name, vm::Binds::Static);
    if (initializes) {
      vm::initializeClass(thread, *field.owner, vm::kHostTrigger);
    } else {
      vm::linkClass(thread, type);
      if (field.type == 'L') vm::prepareStringConstants(thread, *field.owner);
    }
    vm::readForHost(thread, field, nullptr, result);
  });
}

void Class::writeStatic(std::string_view name, detail::Input value) const {
  use(*this, [&](Thread& thread, RuntimeClass& type) {
    vm::RuntimeField& field = vm::findField(type, name, vm::Binds::Static);
    vm::initializeClass(thread, *field.owner, vm::kHostTrigger);
    vm::writeForHost(thread, field, nullptr, value);
  });
}

void Class::invoke(std::string_view method, std::initializer_list<detail::Input> arguments,
                   detail::Output result) const {
  vm::enterWith(*this, [&](Thread& thread, RuntimeClass& type) {
    const vm::MethodName name(method);
    if (name.name() == "<init>" && type.flags.isAbstract()) throw InstantiationError(type.binaryName());
    vm::RuntimeMethod& chosen = vm::chooseMethod(thread, type, name, vm::Binds::Static, arguments);
    vm::invokeForHost(thread, type, {chosen, nullptr, arguments}, result);
  });
}

void Class::bind(std::string_view method, detail::Native native) const {
  vm::enterWith(*this, [&](Thread& thread, RuntimeClass& type) { vm::bindNative(thread, type, method, native); });
}

Object Class::extend(const std::vector<HostMethod>& methods, std::initializer_list<detail::Input> arguments) const {
  std::vector<vm::NamedFunction> functions;
  functions.reserve(methods.size());
  for (const HostMethod& method : methods) functions.push_back({method.name_, method.native_});
  Object made;
  use(*this, [&](Thread& thread, RuntimeClass& type) {
    made = vm::handleOf(thread, vm::implement(thread, type, functions, arguments));
  });
  return made;
}

}  // namespace classload
