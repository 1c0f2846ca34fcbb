#include "interp/quickening.hpp"

#include <mutex>

#include "classfile/descriptor.hpp"
#include "classfile/opcodes.hpp"
#include "interp/interpreter.hpp"
#include "interp/translation.hpp"
#include "link/engine.hpp"
#include "link/initialization.hpp"
#include "link/instruction_linking.hpp"
#include "link/resolution.hpp"
#include "loader/loading.hpp"
#include "runtime/class_library.hpp"
#include "runtime/constants.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {
namespace {

struct Quickened {
  Op op;
  Operand operand{};
};

Quickened instanceAccess(const RuntimeField& field, bool isWrite) {
  const std::uint8_t size = sizeOfType(field.type);
  const Operand offset{.offset = field.offset};
  if (field.flags().isVolatile()) {
    if (isWrite || size < 4) return {isWrite ? Op::PutAny : Op::GetAny, {.field = &field}};
    return {size == 4 ? Op::GetVolatile32 : Op::GetVolatile64, offset};
  }
  switch (field.type) {
    case 'Z': return {isWrite ? Op::PutBoolean : Op::GetByte, offset};
    case 'B': return {isWrite ? Op::PutByte : Op::GetByte, offset};
    case 'C': return {isWrite ? Op::Put16 : Op::GetChar, offset};
    case 'S': return {isWrite ? Op::Put16 : Op::GetShort, offset};
    case 'I':
    case 'F': return {isWrite ? Op::Put32 : Op::Get32, offset};
    case 'L': return {isWrite ? Op::PutRef : Op::Get64, offset};
    default: return {isWrite ? Op::Put64 : Op::Get64, offset};
  }
}

Quickened staticAccess(const RuntimeField& field, bool isWrite) {
  const std::uint8_t size = sizeOfType(field.type);
  const Operand address{.address = field.staticAddress()};
  if (isWrite) {
    if (size < 4 || field.flags().isVolatile()) return {Op::PutAny, {.field = &field}};
    if (field.type == 'L') return {Op::PutStaticRef, address};
    return {size == 4 ? Op::PutStatic32 : Op::PutStatic64, address};
  }
  if (size == 2) return {Op::GetAny, {.field = &field}};
  if (size == 1) return {Op::GetStaticByte, address};
  return {size == 4 ? Op::GetStatic32 : Op::GetStatic64, address};
}

Quickened callOf(const Executable& code, Op usual) {
  if (code.binding.host != nullptr) return {Op::CallHost, {.code = &code}};
  return {code.binding.shortcut != nullptr ? Op::CallShortcut : usual, {.code = &code}};
}

/// The field that a getter returns, if nothing about that could fail.
RuntimeField* fieldReturnedBy(const RuntimeMethod& method) {
  const ClassFile& file = method.owner->file.keepWhole();
  const ByteSpan code = file.code(*method.info).bytecode;
  const MemberRef named = file.pool.member(readU2(&code[2]));
  if (named.classIndex != file.thisClass || named.descriptor != returnType(method.descriptor())) return nullptr;
  RuntimeField* field = method.owner->findField(named.name, named.descriptor);
  return field != nullptr && !field->flags().isStatic() ? field : nullptr;
}

class Quickener {
 public:
  Quickener(Thread& thread, const Frame& frame)
      : thread_(thread),
        frame_(frame),
        instruction_(*instructionOf(frame)),
        method_(*frame.code->method),
        user_(*method_.owner),
        site_(translationOf(*frame.code).siteOf(&instruction_)),
        opcode_(site_.opcode) {}

  Op run() {
    // JVMS 6.5: a cast or a test of null resolves nothing.
    if ((opcode_ == Opcode::Checkcast || opcode_ == Opcode::Instanceof) && frame_.slots[instruction_.b].bits == 0) {
      if (opcode_ == Opcode::Instanceof) frame_.slots[instruction_.a] = {};
      return Op::Skip;
    }
    const Quickened quickened = resolve();
    if (!ownValue_) return commit(quickened);
    frame_.slots[instruction_.a] = Slot::of(*ownValue_);
    return Op::Skip;
  }

 private:
  std::uint16_t index() const { return site_.index; }
  ClassLibrary& library() const { return thread_.world().get<ClassLibrary>(); }

  /// The first thread to get here decides (JVMS 5.4.3.6), and its operand never changes.
  Op commit(const Quickened& quickened) {
    Translation& translation = translationOf(*frame_.code);
    Op& linked = translation.linkedOps[&instruction_ - translation.code.data()];
    const std::lock_guard guard(translation.linkLock);
    if (linked == Op::Link) {
      instruction_.operand = quickened.operand;
      linked = quickened.op;
    }
    if (isForGood_ && instruction_.currentOp() == Op::Link) instruction_.publish(linked);
    return linked;
  }

  Quickened resolve() {
    switch (opcode_) {
      case Opcode::Ldc:
      case Opcode::LdcW:
      case Opcode::Ldc2W: return {Op::Constant, {loadConstant(thread_, user_, index())}};
      case Opcode::Getstatic:
      case Opcode::Putstatic:
      case Opcode::Getfield:
      case Opcode::Putfield: return fieldAccess();
      case Opcode::New: return {Op::New, {.type = &initialized(linkInstantiation(thread_, method_, index()))}};
      case Opcode::Newarray:
        return {Op::NewArray,
                {.type = &arrayClassOf(
                     thread_, primitiveClass(thread_, newarrayDescriptor(static_cast<std::uint8_t>(index()))[1]))}};
      case Opcode::Anewarray: return {Op::NewArray, {.type = &arrayClassOf(thread_, namedClass())}};
      case Opcode::Multianewarray: return {Op::NewMultiArray, {.type = &namedClass()}};
      case Opcode::Checkcast: return {Op::CheckCast, {.type = &namedClass()}};
      case Opcode::Instanceof: return {Op::InstanceOf, {.type = &namedClass()}};
      case Opcode::Invokedynamic: return dynamicCall();
      default: return invocation();
    }
  }

  RuntimeClass& namedClass() { return resolveClass(thread_, user_, index()); }

  RuntimeClass& initialized(RuntimeClass& type) {
    initializeClass(thread_, type, opcodeInfo(opcode_).mnemonic);
    // While a class is initializing, the instruction stays a Link, so that other threads come here and wait. Inside the
    // class's own static methods that is unnecessary, since no other thread can be running them yet.
    if (!type.isInitialized() && !(&type == &user_ && method_.flags().isStatic())) isForGood_ = false;
    return type;
  }

  bool passesGuard(RuntimeField& field, bool isWrite) {
    return !field.owner->isJdkCode || library().beforeFieldAccess(thread_, field, isWrite);
  }

  Quickened fieldAccess() {
    RuntimeField& field = linkFieldAccess(thread_, method_, opcode_, index());
    const bool isWrite = opcode_ == Opcode::Putstatic || opcode_ == Opcode::Putfield;
    if (field.flags().isStatic()) initialized(*field.owner);
    if (!passesGuard(field, isWrite)) {
      isForGood_ = false;
      if (opcode_ == Opcode::Getstatic) ownValue_ = library().valueForPlugin(thread_, field);
    }
    return field.flags().isStatic() ? staticAccess(field, isWrite) : instanceAccess(field, isWrite);
  }

  Quickened invocation() {
    RuntimeMethod& called = linkInvocation(thread_, method_, opcode_, index());
    if (called.flags().isNative() && isSignaturePolymorphic(called)) {
      const std::string_view descriptor = user_.file.keepWhole().pool.member(index()).descriptor;
      return linkedCall(library().linkPolymorphicCall(thread_, user_, called, descriptor));
    }
    if (opcode_ == Opcode::Invokestatic) {
      initialized(*called.owner);
      return callOf(executableOf(thread_, called), Op::CallStatic);
    }
    if (translationOf(*frame_.code).registersFinalizer && called.isConstructor() && called.owner == user_.superclass) {
      library().registerFinalizer(thread_, frame_.slots[instruction_.c].as<Ref>());
      isForGood_ = false;  // so that each object comes this way
    }
    if (opcode_ == Opcode::Invokespecial && (!user_.isInterface() || called.isConstructor())) return directCall(called);
    if (opcode_ == Opcode::Invokevirtual && !called.owner->isInterface()) {
      if (isBoundStatically(called)) return directCall(called);
      // A compiler wants to know the receivers.
      if (Interpreter::of(thread_.world()).compiler() != nullptr) return cachedCall(*called.owner, called);
      return {Op::CallVirtual, {.offset = virtualIndexOf(called)}};
    }
    return cachedCall(resolveClass(thread_, user_, user_.file.keepWhole().pool.member(index()).classIndex), called);
  }

  Quickened cachedCall(RuntimeClass& named, RuntimeMethod& called) {
    CallSite& call = user_.space->arena().make<CallSite>();
    call.named = &named;
    call.method = &called;
    call.isSpecial = opcode_ == Opcode::Invokespecial;
    if (!called.owner->isInterface()) call.virtualIndex = static_cast<std::uint32_t>(virtualIndexOf(called));
    return {Op::CallCached, {.callSite = &call}};
  }

  Quickened directCall(RuntimeMethod& called) {
    const Executable& code = executableOf(thread_, called);
    RuntimeField* field = code.body != nullptr && translationOf(code).isGetter ? fieldReturnedBy(called) : nullptr;
    if (field != nullptr && passesGuard(*field, false)) return instanceAccess(*field, false);
    return callOf(code, Op::CallDirect);
  }

  Quickened dynamicCall() {
    try {
      return linkedCall(library().linkCallSite(thread_, user_, index()));
    } catch (const LinkageError& error) {
      const auto& remembered =
          user_.space->arena().make<JavaException::Parts>(thread_.world().get<Engine>().detached(thread_, error));
      const Quickened failure{Op::Fail, {.failure = &remembered}};
      if (commit(failure) == Op::Fail && instruction_.operand.failure == &remembered) throw;
      return failure;
    }
  }

  Quickened linkedCall(const CallTarget& target) {
    RuntimeClass& owner = *target.method->owner;
    ClassSpace& space = *user_.space;
    space.retain(target.appendix);
    space.dependOn(*owner.space);
    // A method made for the site may sit in the caller's own class, which is running already.
    if (&owner != &user_) initializeClass(thread_, owner, opcodeInfo(opcode_).mnemonic);
    const LinkedCall call{&executableOf(thread_, *target.method), target.appendix, site_.argumentSlots,
                          opcode_ != Opcode::Invokestatic && opcode_ != Opcode::Invokedynamic};
    return {Op::CallLinked, {.linkedCall = &space.arena().make<LinkedCall>(call)}};
  }

  Thread& thread_;
  const Frame& frame_;
  Instruction& instruction_;
  RuntimeMethod& method_;
  RuntimeClass& user_;
  const Site& site_;
  Opcode opcode_;
  bool isForGood_ = true;
  /// What a getstatic gives this time, if the acting plug-in has its own value of the field.
  std::optional<Ref> ownValue_;
};

}  // namespace

Op quicken(Thread& thread, const Frame& frame) {
  const LocalScope scope(thread);
  return Quickener(thread, frame).run();
}

}  // namespace classload::vm
