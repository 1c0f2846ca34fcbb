#include "link/instruction_linking.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/versions.hpp"
#include "link/member_constraints.hpp"
#include "link/member_lookup.hpp"
#include "link/member_names.hpp"
#include "link/selection.hpp"
#include "loader/class_access.hpp"

namespace classload::vm {
namespace {

std::string_view staticOrNot(bool isStatic) { return isStatic ? "static" : "non-static"; }

std::string describeField(Mutator& mutator, RuntimeClass& user, std::uint16_t index) {
  const MemberQuery query = queryAt(mutator, user, index);
  return concat(query.named.binaryName(), '.', modifiedToUtf8(query.name));
}

void checkWriteToFinal(Mutator& mutator, const RuntimeMethod& user, const RuntimeField& field, std::uint16_t index) {
  RuntimeClass& type = *user.owner;
  const bool isStatic = field.flags().isStatic();
  const std::string_view initializer = isStatic ? "<clinit>" : "<init>";
  const bool isOwn = field.owner == &type;
  if (isOwn && (type.file.keepWhole().majorVersion < version::kJava9 || user.name() == initializer)) return;
  const std::string from =
      isOwn ? concat("method (", modifiedToUtf8(user.name()), ") than the initializer method ", initializer, ' ')
            : concat("class (", type.binaryName(), ") than the field's declaring class");
  throw IllegalAccessError(concat("Update to ", staticOrNot(isStatic), " final field ",
                                  describeField(mutator, type, index), " attempted from a different ", from));
}

/// HotSpot has a different message for the two instructions that take either kind of reference.
void checkKindOfReference(const MemberQuery& query, Opcode opcode, bool isInterfaceMethod) {
  if (query.named.isInterface() == isInterfaceMethod) return;
  if (opcode != Opcode::Invokestatic && opcode != Opcode::Invokespecial) return;
  throw IncompatibleClassChangeError(
      concat("Method ", quoteMethod(query.named.binaryName(), query.name, query.descriptor), " must be ",
             isInterfaceMethod ? "Methodref" : "InterfaceMethodref", " constant"));
}

void checkStaticOrNot(const RuntimeClass& named, const RuntimeMethod& method, Opcode opcode) {
  if (method.flags().isStatic() == (opcode == Opcode::Invokestatic)) return;
  if (opcode == Opcode::Invokestatic)
    throw IncompatibleClassChangeError("Expected static method " + quoteMethod(method));
  throw IncompatibleClassChangeError(
      concat(named.isInterface() ? "Expected instance not static method " : "Expecting non-static method ",
             quoteMethod(method)));
}

void checkDirectSuperinterface(const RuntimeClass& user, const RuntimeClass& named, const RuntimeMethod& method) {
  const bool isDirect = std::find(user.interfaces.begin(), user.interfaces.end(), &named) != user.interfaces.end();
  if (&user == &named || isDirect || isReflectionAccessor(user)) return;
  throw IncompatibleClassChangeError(concat("Interface method reference: ", quoteMethod(named, method),
                                            ", is in an indirect superinterface of ", user.binaryName()));
}

/// The first instance method like `resolved` from `start` upwards, or else one of its superinterfaces.
RuntimeMethod& lookUpFrom(const RuntimeClass& start, RuntimeMethod& resolved) {
  for (const RuntimeClass* type = &start; type != nullptr; type = type->superclass) {
    if (type == resolved.owner) return resolved;
    RuntimeMethod* method = type->findMethod(resolved.name(), resolved.descriptor());
    if (method != nullptr && !method->flags().isStatic()) return *method;
  }
  const auto inherited = maximallySpecificMethods(start, resolved.name(), resolved.descriptor());
  const auto concrete =
      std::find_if(inherited.begin(), inherited.end(), [](auto* it) { return !it->flags().isAbstract(); });
  return concrete != inherited.end() ? **concrete : *inherited.front();
}

/// JVMS 6.5, invokespecial.
RuntimeMethod& selectSpecial(Mutator& mutator, const MemberQuery& query, RuntimeMethod& resolved) {
  const RuntimeClass& named = query.named;
  if (resolved.isConstructor()) {
    if (resolved.owner == &named) return resolved;
    throw NoSuchMethodError(
        concat(named.binaryName(), ": method ", quoteMethod("", query.name, query.descriptor), " not found"));
  }
  const RuntimeClass* user = query.user;
  if (user != nullptr && named.isInterface()) checkDirectSuperinterface(*user, named, resolved);

  const bool isSuperCall = user != nullptr && user != &named && user->isSubclassOf(named);
  const RuntimeClass& start = isSuperCall ? *user->superclass : named;
  RuntimeMethod& selected = isSuperCall ? lookUpFrom(start, resolved) : resolved;
  if (selected.owner->isInterface() && selected.owner != &start) refuseConflictingDefaults(start, selected);
  if (&selected != &resolved && query.addsConstraints) constrainUse(mutator, *user, named, selected);
  if (selected.flags().isAbstract()) throw AbstractMethodError(quoteMethod(named, selected));
  return selected;
}

RuntimeMethod& linkResolved(Mutator& mutator, const MemberQuery& query, Opcode opcode, RuntimeMethod& resolved) {
  checkStaticOrNot(query.named, resolved, opcode);
  return opcode == Opcode::Invokespecial ? selectSpecial(mutator, query, resolved) : resolved;
}

}  // namespace

RuntimeField& linkFieldAccess(Mutator& mutator, RuntimeMethod& user, Opcode opcode, std::uint16_t index) {
  RuntimeField& field = resolveField(mutator, *user.owner, index);
  const bool wantsStatic = opcode == Opcode::Getstatic || opcode == Opcode::Putstatic;
  if (field.flags().isStatic() != wantsStatic) {
    throw IncompatibleClassChangeError(
        concat("Expected ", staticOrNot(wantsStatic), " field ", describeField(mutator, *user.owner, index)));
  }
  if (field.flags().isFinal() && (opcode == Opcode::Putstatic || opcode == Opcode::Putfield)) {
    checkWriteToFinal(mutator, user, field, index);
  }
  return field;
}

RuntimeMethod& linkInvocation(Mutator& mutator, RuntimeMethod& user, Opcode opcode, std::uint16_t index) {
  RuntimeClass& type = *user.owner;
  const MemberQuery query = queryAt(mutator, type, index);
  checkKindOfReference(query, opcode, type.file.keepWhole().pool.tag(index) == Tag::InterfaceMethodref);
  return linkResolved(mutator, query, opcode, resolveMethod(mutator, type, index));
}

RuntimeMethod& linkInvocation(Mutator& mutator, const MemberQuery& query, Opcode opcode, bool isInterfaceMethod) {
  checkKindOfReference(query, opcode, isInterfaceMethod);
  return linkResolved(mutator, query, opcode, resolveMethod(mutator, query, isInterfaceMethod));
}

RuntimeClass& linkInstantiation(Mutator& mutator, RuntimeMethod& user, std::uint16_t index) {
  RuntimeClass& type = resolveClass(mutator, *user.owner, index);
  if (type.isInterface() || type.flags.isAbstract()) throw InstantiationError(type.binaryName());
  // Only the VM may create a java.lang.Class object. One that bytecode created would represent no class.
  if (type.kind == ObjectKind::Mirror) throw IllegalAccessError(type.binaryName());
  return type;
}

}  // namespace classload::vm
