#include "diagnose/check/references.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "link/instruction_linking.hpp"
#include "link/linking.hpp"
#include "link/resolution.hpp"
#include "loader/class_access.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

/// JVMS table 5.4.3.5-A, by ReferenceKind.
constexpr std::array kBehaviours{
    Opcode::Nop,           Opcode::Getfield,     Opcode::Getstatic,     Opcode::Putfield,      Opcode::Putstatic,
    Opcode::Invokevirtual, Opcode::Invokestatic, Opcode::Invokespecial, Opcode::Invokespecial, Opcode::Invokeinterface};

class Walk {
 public:
  Walk(const ClassFile& file, FunctionRef<void(const Reference&)> visit) : file_(file), visit_(visit) {}

  void constant(Opcode opcode, std::size_t offset, std::uint16_t index) {
    offset_ = static_cast<std::uint16_t>(offset);
    report(opcode, index, false);
    // Dynamic constants may be each other's arguments, even in a circle.
    for (std::size_t done = 0; done < dynamics_.size(); ++done) {  // NOLINT(modernize-loop-convert): it grows
      const DynamicRef dynamic = file_.pool.dynamic(dynamics_[done]);
      const BootstrapMethod bootstrap = file_.bootstrapMethod(dynamic.bootstrapIndex);
      report(Opcode::Ldc, bootstrap.methodHandle, false);
      reportTypesOf(dynamic.descriptor);
      for (const std::uint16_t argument : bootstrap.arguments) report(Opcode::Ldc, argument, false);
    }
    dynamics_.clear();
  }

 private:
  void report(Opcode opcode, std::uint16_t index, bool isInHandle) {
    const ConstantPool& pool = file_.pool;
    switch (pool.tag(index)) {
      case Tag::Class: return visit_({opcode, offset_, index, pool.className(index)});
      case Tag::Fieldref:
      case Tag::Methodref:
      case Tag::InterfaceMethodref:
        return visit_({opcode, offset_, index, pool.className(pool.first(index)), isInHandle});
      case Tag::MethodType: return reportTypesOf(pool.methodType(index));
      case Tag::MethodHandle: return reportHandle(pool.methodHandle(index));
      case Tag::Dynamic:
      case Tag::InvokeDynamic:
        if (std::find(dynamics_.begin(), dynamics_.end(), index) == dynamics_.end()) dynamics_.push_back(index);
        return;
      default: return;
    }
  }

  void reportHandle(const MethodHandleRef& handle) {
    if (handle.kind == ReferenceKind::NewInvokeSpecial) report(Opcode::New, file_.pool.first(handle.memberIndex), true);
    report(kBehaviours[static_cast<std::size_t>(handle.kind)], handle.memberIndex, true);
    reportTypesOf(file_.pool.member(handle.memberIndex).descriptor);
  }

  void reportTypesOf(std::string_view descriptor) {
    const auto reportType = [&](std::string_view type) {
      if (isReference(type[0])) visit_({Opcode::Ldc, offset_, 0, classNameOf(type)});
    };
    if (descriptor[0] != '(') return reportType(descriptor);
    for (const std::string_view type : parameterTypes(descriptor)) reportType(type);
    reportType(returnType(descriptor));
  }

  const ClassFile& file_;
  FunctionRef<void(const Reference&)> visit_;
  std::uint16_t offset_ = 0;
  std::vector<std::uint16_t> dynamics_;
};

}  // namespace

void forEachReference(const RuntimeMethod& method, FunctionRef<void(const Reference&)> visit) {
  if (method.info->codeAt == 0) return;
  const Code code = method.owner->file.keepWhole().code(*method.info);
  Walk walk(method.owner->file.keepWhole(), visit);
  for (std::size_t offset = 0; offset < code.bytecode.size(); offset += instructionLength(code.bytecode, offset)) {
    const std::uint8_t* at = &code.bytecode[offset];
    switch (opcodeInfo(Opcode{*at}).format) {
      case OperandFormat::NarrowConstant: walk.constant(Opcode{*at}, offset, at[1]); break;
      case OperandFormat::Constant:
      case OperandFormat::MultiArray:
      case OperandFormat::InterfaceCall:
      case OperandFormat::DynamicCall: walk.constant(Opcode{*at}, offset, readU2(at + 1)); break;
      default: break;
    }
  }
  for (std::size_t i = 0; i < code.handlerCount(); ++i) {
    walk.constant(Opcode::Checkcast, code.handler(i).handler, code.handler(i).catchType);
  }
}

Target resolveReference(Mutator& mutator, RuntimeMethod& user, const Reference& reference) {
  RuntimeClass& owner = *user.owner;
  const Opcode opcode = reference.opcode;
  if (reference.index == 0) {
    RuntimeClass& type = loadClass(mutator, owner.loader(), reference.className, &owner);
    checkClassAccess(type, owner);
    return {&type};
  }
  if (opcode == Opcode::New) {
    RuntimeClass& type = linkInstantiation(mutator, user, reference.index);
    return {&type, nullptr, &type};
  }
  if (!reference.isField() && !reference.isCall()) return {&resolveClass(mutator, owner, reference.index)};

  RuntimeClass& named = resolveClass(mutator, owner, owner.file.keepWhole().pool.first(reference.index));
  if (reference.isField()) {
    const RuntimeField& field = linkFieldAccess(mutator, user, opcode, reference.index);
    return {&named, nullptr, field.flags().isStatic() ? field.owner : nullptr};
  }
  RuntimeMethod& method = linkInvocation(mutator, user, opcode, reference.index);
  return {&named, &method, method.flags().isStatic() ? method.owner : nullptr};
}

Target tryResolveReference(Mutator& mutator, RuntimeMethod& user, const Reference& reference) {
  try {
    const LocalScope scope(mutator);
    return resolveReference(mutator, user, reference);
  } catch (const JavaException&) {
    return {};
  } catch (const SourceError&) {
    return {};
  }
}

bool isLinkableGuest(Mutator& mutator, RuntimeClass& type) {
  if (type.isJdkCode || !type.file.exists()) return false;
  try {
    linkClass(mutator, type);
    return true;
  } catch (const JavaException&) {
    return false;
  } catch (const SourceError&) {
    return false;
  }
}

}  // namespace classload::vm
