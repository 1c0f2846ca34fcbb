#include "jdk/invoke/lambda_class.hpp"

#include "base/text.hpp"
#include "classfile/class_writer.hpp"
#include "classfile/descriptor.hpp"
#include "jdk/reflect/boxing.hpp"

namespace classload::vm {
namespace {

void writeCast(CodeWriter& code, const RuntimeClass& from, const RuntimeClass& to) {
  // The verifier lets any object pass for an interface, so only a subclass needs no cast.
  if (!from.isSubclassOf(to)) code.withClass(Opcode::Checkcast, to.name);
}

void writeWidening(CodeWriter& code, char from, char to) {
  if (from == to) return;
  if (to == 'J') code.op(Opcode::I2l);
  if (to == 'F') code.op(from == 'J' ? Opcode::L2f : Opcode::I2f);
  if (to == 'D' && from == 'F') code.op(Opcode::F2d);
  if (to == 'D' && from != 'F') code.op(from == 'J' ? Opcode::L2d : Opcode::I2d);
}

void writeBoxing(CodeWriter& code, char type) {
  if (type != 'L')
    code.invoke(Opcode::Invokestatic, boxName(type), "valueOf", concat('(', type, ")L", boxName(type), ';'));
}

// An object that is not known to be a box may be any Number, if a number is wanted.
void writeUnboxing(CodeWriter& code, const RuntimeClass& from, char to) {
  const char known = unboxedType(from);
  const char held = known != 'L' ? known : to;
  const std::string_view owner = known != 'L' || to == 'Z' || to == 'C' ? boxName(held) : "java/lang/Number";
  if (known == 'L') code.withClass(Opcode::Checkcast, owner);
  code.invoke(Opcode::Invokevirtual, owner, concat(primitiveName(held), "Value"), concat("()", held));
  writeWidening(code, held, to);
}

void writeConversion(CodeWriter& code, const RuntimeClass& from, const RuntimeClass& to) {
  if (from.isPrimitive() && to.isPrimitive()) {
    writeWidening(code, from.type, to.type);
  } else if (from.isPrimitive()) {
    writeBoxing(code, from.type);
  } else if (to.isPrimitive()) {
    writeUnboxing(code, from, to.type);
  } else {
    writeCast(code, from, to);
  }
}

class LambdaWriter {
 public:
  LambdaWriter(std::string_view name, const LambdaPlan& plan)
      : name_(name), plan_(plan), out_(name, "java/lang/Object", acc::kFinal | acc::kSuper | acc::kSynthetic) {}

  Bytes write() {
    for (const RuntimeClass* interface : plan_.interfaces) out_.addInterface(interface->name);
    for (std::size_t index = 0; index < captured().size(); ++index) {
      out_.addField(acc::kPrivate | acc::kFinal, fieldName(index), captured()[index]->descriptor());
    }
    for (const LambdaSignature& method : plan_.methods) addForwarder(method);
    if (plan_.isSerializable) addWriteReplace();
    return out_.finish();
  }

 private:
  const std::vector<RuntimeClass*>& captured() const { return plan_.factory.parameters; }
  static std::string fieldName(std::size_t index) { return concat("arg$", index + 1); }

  void pushCaptured(CodeWriter& code, std::size_t index) const {
    code.load('L', 0).field(Opcode::Getfield, name_, fieldName(index), captured()[index]->descriptor());
  }

  Opcode invocation() const {
    if (plan_.targetKind == ReferenceKind::InvokeStatic) return Opcode::Invokestatic;
    if (plan_.targetKind == ReferenceKind::NewInvokeSpecial) return Opcode::Invokespecial;
    return plan_.targetClass->isInterface() ? Opcode::Invokeinterface : Opcode::Invokevirtual;
  }

  void addForwarder(const LambdaSignature& method) {
    CodeWriter& code = out_.addMethod(acc::kPublic, plan_.methodName, method.descriptor);
    const RuntimeClass& targetClass = *plan_.targetClass;
    if (plan_.target->isConstructor()) code.withClass(Opcode::New, targetClass.name).op(Opcode::Dup);
    for (std::size_t index = 0; index < captured().size(); ++index) pushCaptured(code, index);
    unsigned slot = 1;
    for (std::size_t index = 0; index < method.shape.parameters.size(); ++index) {
      const RuntimeClass& declared = *method.shape.parameters[index];
      const RuntimeClass& instantiated = *plan_.instantiated.shape.parameters[index];
      code.load(declared.type, slot);
      slot += slotsOf(declared.type);
      writeConversion(code, declared, instantiated);
      writeConversion(code, instantiated, *plan_.targetShape.parameters[captured().size() + index]);
    }
    code.invoke(invocation(), targetClass.name, plan_.target->name(), plan_.target->descriptor(),
                targetClass.isInterface());
    const RuntimeClass& result = *method.shape.result;
    if (result.type != 'V') writeConversion(code, *plan_.targetShape.result, result);
    code.returnValue(result.type);
  }

  // The caller's $deserializeLambda$ compares each of these with what the compiler saw.
  void addWriteReplace() {
    constexpr std::string_view kSerialized = "java/lang/invoke/SerializedLambda";
    CodeWriter& code = out_.addMethod(acc::kPrivate | acc::kFinal, "writeReplace", "()Ljava/lang/Object;");
    code.withClass(Opcode::New, kSerialized).op(Opcode::Dup).pushConstant(out_.pool().className(plan_.caller->name));
    code.pushString(plan_.factory.result->name).pushString(plan_.methodName).pushString(plan_.methods[0].descriptor);
    code.pushInt(static_cast<std::int32_t>(plan_.targetKind)).pushString(plan_.target->owner->name);
    code.pushString(plan_.target->name())
        .pushString(plan_.target->descriptor())
        .pushString(plan_.instantiated.descriptor);
    code.pushInt(static_cast<std::int32_t>(captured().size())).newArray("[Ljava/lang/Object;");
    for (std::size_t index = 0; index < captured().size(); ++index) {
      pushCaptured(code.op(Opcode::Dup).pushInt(static_cast<std::int32_t>(index)), index);
      writeBoxing(code, captured()[index]->type);
      code.op(Opcode::Aastore);
    }
    code.invoke(Opcode::Invokespecial, kSerialized, "<init>",
                "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ILjava/lang/String;"
                "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V");
    code.returnValue('L');
  }

  std::string_view name_;
  const LambdaPlan& plan_;
  ClassWriter out_;
};

}  // namespace

Bytes writeLambdaClass(std::string_view name, const LambdaPlan& plan) { return LambdaWriter(name, plan).write(); }

}  // namespace classload::vm
