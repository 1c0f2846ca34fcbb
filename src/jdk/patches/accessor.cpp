#include "jdk/patches/accessor.hpp"

#include "classfile/class_writer.hpp"
#include "link/initialization.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {
namespace {

enum FieldIndex : std::uint8_t { kMember, kSubject, kTypes, kIsReadOnly };

std::uint32_t offsetIn(Ref accessor, FieldIndex field) { return accessor->type().fields[field].offset; }

// The class is hidden, so that no name reaches it and stack traces leave it out.
RuntimeClass& defineAccessorClass(Thread& thread, const AccessorClass& shape) {
  ClassWriter out(shape.name, shape.superclass, acc::kFinal | acc::kSuper | acc::kSynthetic);
  out.addInterface(shape.interface);
  out.addField(acc::kPrivate | acc::kFinal, "member", "J");
  out.addField(acc::kPrivate | acc::kFinal, "subject", "Ljava/lang/Class;");
  out.addField(acc::kPrivate | acc::kFinal, "types", "Ljava/lang/Object;");
  out.addField(acc::kPrivate | acc::kFinal, "isReadOnly", "Z");
  const std::vector<AccessorMethod> methods = shape.methods();
  for (const AccessorMethod& method : methods)
    out.addMethod(acc::kPublic | acc::kNative, method.name, method.descriptor);

  RuntimeClass& type = defineClass(
      thread, thread.world().get<Loaders>().bootstrap(),
      {.name = shape.name, .bytes = out.finish(), .visibility = Visibility::HiddenStrong, .isJdkCode = true});
  for (std::size_t index = 0; index < methods.size(); ++index)
    bindMethod(type.methods[index], {.function = methods[index].function, .shortcut = methods[index].shortcut});
  initializeClass(thread, type, "reflection");
  return type;
}

}  // namespace

Accessor Accessor::in(Ref object) {
  return {object->load<void*>(offsetIn(object, kMember)), &classOf(object->load<Ref>(offsetIn(object, kSubject))),
          object->load<Ref>(offsetIn(object, kTypes)), object->load<bool>(offsetIn(object, kIsReadOnly))};
}

Ref newAccessor(Thread& thread, std::atomic<RuntimeClass*>& defined, const AccessorClass& shape,
                const Accessor& contents) {
  // Two threads may each define one: either will do.
  if (defined.load() == nullptr) defined.store(&defineAccessorClass(thread, shape));
  Ref object = thread.newObject(*defined.load());
  storeField(object, offsetIn(object, kMember), contents.member);
  storeField(object, offsetIn(object, kSubject), mirrorOf(thread, *contents.subject));
  storeField(object, offsetIn(object, kTypes), contents.types);
  storeField(object, offsetIn(object, kIsReadOnly), contents.isReadOnly);
  return object;
}

}  // namespace classload::vm
