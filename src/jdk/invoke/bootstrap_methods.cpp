#include "jdk/invoke/bootstrap_methods.hpp"

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/invoke/member_names.hpp"
#include "jdk/invoke/method_types.hpp"
#include "jdk/reflect/boxing.hpp"
#include "jdk/reflect/java_arrays.hpp"
#include "link/engine.hpp"
#include "runtime/calls.hpp"
#include "runtime/constants.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kObject = "java/lang/Object";

char typeOfConstant(const ConstantPool& pool, std::uint16_t index) {
  switch (pool.tag(index)) {
    case Tag::Integer: return 'I';
    case Tag::Float: return 'F';
    case Tag::Long: return 'J';
    case Tag::Double: return 'D';
    case Tag::Dynamic: return pool.dynamic(index).descriptor[0];
    default: return 'L';
  }
}

Ref staticArguments(Thread& thread, RuntimeClass& user, const std::vector<std::uint16_t>& indexes) {
  if (indexes.empty()) return nullptr;
  std::vector<Ref> arguments;
  arguments.reserve(indexes.size());
  for (const std::uint16_t index : indexes) {
    arguments.push_back(
        box(thread, typeOfConstant(user.file.keepWhole().pool, index), loadConstant(thread, user, index)));
  }
  return newArrayOf(thread, kObject, arguments);
}

// Resolves the parts of a dynamic entry in the order of JVMS 5.4.3.6, and has the JDK call its bootstrap method.
// `appendixBox` is null for a constant.
Ref callBootstrapMethod(Thread& thread, RuntimeClass& user, std::uint16_t index, Ref appendixBox) {
  const DynamicRef entry = user.file.keepWhole().pool.dynamic(index);
  const BootstrapMethod bootstrap = user.file.keepWhole().bootstrapMethod(entry.bootstrapIndex);
  const bool isCallSite = appendixBox != nullptr;
  std::vector<Slot> arguments{Slot::of(mirrorOf(thread, user)), loadConstant(thread, user, bootstrap.methodHandle),
                              Slot::of(internedString(thread, entry.name))};
  arguments.push_back(Slot::of(isCallSite ? methodTypeFor(thread, resolveShape(thread, user, entry.descriptor))
                                          : mirrorOf(thread, resolveType(thread, user, entry.descriptor))));
  arguments.push_back(Slot::of(staticArguments(thread, user, bootstrap.arguments)));
  if (isCallSite) arguments.push_back(Slot::of(appendixBox));

  RuntimeMethod& linker = methodOf(methodHandleNatives(thread), isCallSite ? "linkCallSite" : "linkDynamicConstant");
  // JDK 17 takes the index too.
  if (linker.argumentSlots() > arguments.size()) arguments.insert(arguments.begin() + 1, Slot::of<std::int32_t>(index));
  return invoke(thread, linker, arguments).as<Ref>();
}

// An Error passes as it is, and any other throwable becomes the cause of a BootstrapMethodError.
Ref bootstrap(Thread& thread, RuntimeClass& user, std::uint16_t index, Ref appendixBox) {
  Ref cause = nullptr;
  try {
    return callBootstrapMethod(thread, user, index, appendixBox);
  } catch (const JavaException& error) {
    if (thread.world().get<Engine>().isInstance(thread, error, "java/lang/Error")) throw;
    cause = thread.keep(throwableOf(thread, error));
  }
  throwObject(thread, construct(thread, "java/lang/BootstrapMethodError", "(Ljava/lang/Throwable;)V", cause));
}

CallTarget targetOf(Thread& thread, Ref memberName, Ref appendixBox) {
  return {&memberOf<RuntimeMethod>(memberName), thread.keep(appendixBox->element<Ref>(0))};
}

void checkTagFits(const RuntimeClass& user, std::uint16_t index, std::uint16_t memberIndex, const RuntimeClass& named) {
  const ConstantPool& pool = user.file.keepWhole().pool;
  if ((pool.tag(memberIndex) == Tag::InterfaceMethodref) == named.isInterface()) return;
  const MemberRef member = pool.member(memberIndex);
  throw IncompatibleClassChangeError(
      concat("Inconsistent constant pool data in classfile for class ", modifiedToUtf8(named.name), ". Method '",
             modifiedToUtf8(member.name), modifiedToUtf8(member.descriptor), "' at index ", index, " is ",
             named.isInterface() ? "CONSTANT_MethodRef and should be CONSTANT_InterfaceMethodRef"
                                 : "CONSTANT_InterfaceMethodRef and should be CONSTANT_MethodRef"));
}

}  // namespace

CallTarget linkCallSiteInJava(Thread& thread, RuntimeClass& user, std::uint16_t index) {
  Ref appendixBox = newArrayOf(thread, kObject, 1);
  return targetOf(thread, bootstrap(thread, user, index, appendixBox), appendixBox);
}

CallTarget linkPolymorphicCallInJava(Thread& thread, RuntimeClass& user, const RuntimeMethod& method,
                                     std::string_view descriptor) {
  Ref type = methodTypeFor(thread, resolveShape(thread, user, descriptor));
  Ref appendixBox = newArrayOf(thread, kObject, 1);
  Ref memberName = call<Ref>(thread, methodOf(methodHandleNatives(thread), "linkMethod"), mirrorOf(thread, user),
                             static_cast<std::int32_t>(ReferenceKind::InvokeVirtual), mirrorOf(thread, *method.owner),
                             internedString(thread, method.name()), type, appendixBox);
  return targetOf(thread, memberName, appendixBox);
}

Ref makeMethodHandleConstant(Thread& thread, RuntimeClass& user, std::uint16_t index) {
  const auto [kind, memberIndex] = user.file.keepWhole().pool.methodHandle(index);
  const MemberRef member = user.file.keepWhole().pool.member(memberIndex);
  RuntimeClass& named = resolveClass(thread, user, member.classIndex);

  // The JDK resolves the member again, but it is this time that gives the errors of an instruction.
  // The member comes before the classes of its descriptor (JVMS 5.4.3.5).
  Ref type = nullptr;
  if (isFieldKind(kind)) {
    resolveField(thread, MemberQuery{named, member.name, member.descriptor, &user, false});
    type = mirrorOf(thread, resolveType(thread, user, member.descriptor));
  } else {
    checkTagFits(user, index, memberIndex, named);
    resolveForHandle(thread, kind, {named, member.name, member.descriptor, &user});
    type = methodTypeFor(thread, resolveShape(thread, user, member.descriptor));
  }
  return call<Ref>(thread, methodOf(methodHandleNatives(thread), "linkMethodHandleConstant"), mirrorOf(thread, user),
                   static_cast<std::int32_t>(kind), mirrorOf(thread, named), internedString(thread, member.name), type);
}

Slot makeDynamicConstant(Thread& thread, RuntimeClass& user, std::uint16_t index) {
  Ref result = bootstrap(thread, user, index, nullptr);
  const char type = typeOfConstant(user.file.keepWhole().pool, index);
  if (isReference(type)) return Slot::of(result);
  const std::optional<Slot> value = unbox(result, type);
  if (!value) throwJava("java.lang.InternalError", "a dynamic constant of a primitive type is not properly boxed");
  return *value;
}

}  // namespace classload::vm
