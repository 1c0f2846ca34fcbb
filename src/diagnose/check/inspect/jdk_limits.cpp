#include "diagnose/check/inspect/jdk_limits.hpp"

#include "classfile/code_flow.hpp"
#include "diagnose/check/inspect/call_severity.hpp"
#include "link/resolution.hpp"

namespace classload::vm {
namespace {

bool onlyRefuses(const ClassFile& file, const MethodInfo& method) {
  const ByteSpan code = file.code(method).bytecode;
  if (Opcode{code[0]} != Opcode::New || Opcode{code.back()} != Opcode::Athrow ||
      file.pool.className(readU2(&code[1])) != "java/lang/UnsupportedOperationException") {
    return false;
  }
  for (std::size_t offset = 0; offset < code.size() - 1; offset += instructionLength(code, offset)) {
    if (!fallsThrough(Opcode{code[offset]}) || !jumpTargets(code, offset).empty()) return false;
  }
  return true;
}

bool isRetired(const RuntimeMethod& method) {
  const RuntimeClass& owner = *method.owner;
  if (!owner.isJdkCode || method.info->codeAt == 0) return false;
  const bool isLeftToSubclasses = owner.flags.has(acc::kAbstract | acc::kInterface) && !method.isConstructor() &&
                                  !method.flags().has(acc::kStatic | acc::kFinal);
  if (isLeftToSubclasses) return false;
  const ClassFile& file = owner.file.keepWhole();
  return onlyRefuses(file, *method.info) &&
         (file.attribute(method.info->attributesAt, "Deprecated") || file.attribute(file.attributesAt, "Deprecated"));
}

/// Null if the call does not link, which the scan of the references has reported.
const RuntimeMethod* calleeAt(const Inspector& inspector, RuntimeClass& user, const FlowStep& step) {
  if (inspector.loader.findLoaded(step.owner) == nullptr) return nullptr;
  try {
    return &resolveMethod(inspector.mutator, user, step.index);
  } catch (const JavaException&) {
    return nullptr;
  } catch (const SourceError&) {
    return nullptr;
  }
}

}  // namespace

void inspectJdkCall(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step) {
  if (step.opcode == Opcode::Invokeinterface) return;
  const RuntimeMethod* callee = calleeAt(inspector, *method.owner, step);
  if (callee == nullptr || !isRetired(*callee)) return;
  Problem& problem = inspector.add(FindingKind::RetiredMethod, "java.lang.UnsupportedOperationException",
                                   "in this JDK, the method does nothing but throw",
                                   nameOfMember(*callee->owner, step.member), useOf(method, step.offset));
  problem.named = callee->owner;
  weighFailedCall(inspector.mutator, method, step, problem);
}

bool isHiddenFromReflection(const Inspector& inspector, const RuntimeClass& owner, std::string_view field) {
  if (!owner.isJdkCode || !owner.loader().isBootstrap()) return false;
  const RuntimeClass* filter =
      inspector.lookup.load(inspector.mutator, owner.loader(), "jdk/internal/reflect/Reflection").type;
  const RuntimeMethod* initializer = filter != nullptr ? filter->findMethod("<clinit>") : nullptr;
  if (initializer == nullptr) return false;

  // The initializer builds a map from constants: a class, and then its fields' names or a static field for "all".
  const ClassFile& file = filter->file.keepWhole();
  const ByteSpan code = file.code(*initializer->info).bytecode;
  bool isAtOwner = false;
  for (std::size_t offset = 0; offset < code.size(); offset += instructionLength(code, offset)) {
    const Opcode opcode{code[offset]};
    if (opcode == Opcode::Getstatic && isAtOwner) return true;
    if (opcode == Opcode::Invokestatic || opcode == Opcode::Invokevirtual) isAtOwner = false;
    if (opcode != Opcode::Ldc && opcode != Opcode::LdcW) continue;
    const std::uint16_t index = opcode == Opcode::Ldc ? code[offset + 1] : readU2(&code[offset + 1]);
    if (file.pool.tag(index) == Tag::Class) isAtOwner = owner.name == file.pool.className(index);
    if (file.pool.tag(index) == Tag::String && isAtOwner && file.pool.string(index) == field) return true;
  }
  return false;
}

}  // namespace classload::vm
