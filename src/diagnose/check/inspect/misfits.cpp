#include "diagnose/check/inspect/misfits.hpp"

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/error_handlers.hpp"
#include "diagnose/check/references.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kChangeError = "java.lang.IncompatibleClassChangeError";

class FitScan {
 public:
  FitScan(const Inspector& inspector, RuntimeMethod& method, const FlowStep& step)
      : inspector_(inspector), method_(method), step_(step) {}

  void run() {
    const std::span<const KnownValue> operands = step_.operands;
    switch (step_.opcode) {
      case Opcode::Areturn: return scanHandOver(operands[0], returnType(method_.descriptor()), "returned");
      case Opcode::Putstatic:
      case Opcode::Putfield: return scanHandOver(operands.back(), step_.member.descriptor, "stored");
      case Opcode::Aastore:
        // The array may be held as an Object[], so a declared type tells nothing.
        if (operands[0].kind == KnownValue::Kind::CreatedArray && misfits(operands[2], operands[0].name) &&
            (operands[2].kind == KnownValue::Kind::Created || actual_->flags.isFinal())) {
          add("java.lang.ArrayStoreException", "stored in an array", true);
        }
        return;
      case Opcode::Checkcast: return scanCast();
      default: return scanCall();
    }
  }

 private:
  static bool mayMisfit(const KnownValue& value) {
    const bool hasClass = value.kind == KnownValue::Kind::Created || value.kind == KnownValue::Kind::Declared;
    return hasClass && !value.name.starts_with("java/") && !value.name.starts_with('[');
  }

  /// If it gives true, it has set `actual_` and `wanted_`.
  bool misfits(const KnownValue& value, std::string_view wanted) {
    if (!mayMisfit(value) || value.name == wanted || wanted == "java/lang/Object" || wanted.starts_with('['))
      return false;
    actual_ = inspector_.load(value.name).type;
    wanted_ = actual_ != nullptr ? inspector_.load(wanted).type : nullptr;
    return wanted_ != nullptr && !actual_->isSubtypeOf(*wanted_);
  }

  /// A value of an abstract type is of some subclass, which may well implement the interface itself.
  bool isConcrete() const { return !actual_->flags.has(acc::kAbstract | acc::kInterface); }

  void scanHandOver(const KnownValue& value, std::string_view descriptor, std::string_view how) {
    if (descriptor[0] == 'L' && misfits(value, classNameOf(descriptor))) add(kChangeError, how, false);
  }

  void scanCast() {
    const ConstantPool& pool = method_.owner->file.keepWhole().pool;
    const KnownValue& value = step_.operands[0];
    if (value.kind != KnownValue::Kind::Created || step_.isGuarded || pool.tag(step_.index) != Tag::Class) return;
    if (misfits(value, pool.className(step_.index))) add("java.lang.ClassCastException", "cast", true);
  }

  void scanCall() {
    const std::span<const KnownValue> operands = step_.operands;
    const bool hasReceiver = step_.opcode != Opcode::Invokestatic && step_.opcode != Opcode::Invokedynamic;
    if (step_.opcode == Opcode::Invokeinterface && misfits(operands[0], step_.owner) && wanted_->isInterface())
      add(kChangeError, "called", isConcrete());
    std::size_t slot = hasReceiver ? 1 : 0;
    if (std::none_of(operands.begin() + slot, operands.end(), mayMisfit)) return;
    for (const std::string_view type : parameterTypes(step_.member.descriptor)) {
      if (type[0] == 'L' && misfits(operands[slot], classNameOf(type)))
        add(kChangeError, "passed", isConcrete() && isCalledByCallee(slot));
      slot += slotsOf(type[0]);
    }
  }

  /// Whether the method that the step calls makes a call on its parameter that `actual_` cannot take.
  bool isCalledByCallee(std::size_t slot) const {
    if (step_.opcode == Opcode::Invokedynamic) return false;
    const Reference call{step_.opcode, static_cast<std::uint16_t>(step_.offset), step_.index, step_.owner};
    const RuntimeMethod* callee = tryResolveReference(inspector_.mutator, method_, call).method;
    if (callee == nullptr || !isLinkableGuest(inspector_.mutator, *callee->owner)) return false;
    bool isCalled = false;
    followValues(*callee, [&](const FlowStep& inner) {
      isCalled |= inner.opcode == Opcode::Invokeinterface && inner.operands[0].parameter == slot + 1 &&
                  inner.owner == std::string_view(wanted_->name);
    });
    return isCalled;
  }

  void add(std::string_view javaType, std::string_view how, bool isCertain) const {
    const std::string_view verb = wanted_->isInterface() && !actual_->isInterface() ? "implement " : "extend ";
    Problem& problem = inspector_.add(FindingKind::IncompatibleChange, std::string(javaType),
                                      concat("it does not ", verb, wanted_->binaryName(), ", but is ", how, " as one"),
                                      actual_->binaryName(), useOf(method_, step_.offset));
    problem.named = actual_;
    problem.isReflective = !isCertain;
    problem.isHandled = isUnderHandlerFor(inspector_.mutator, method_, step_.offset, problem.error);
    problem.notes.insert(problem.notes.begin(), {"resolved in", recordedPlaceOf(*actual_).text()});
  }

  const Inspector& inspector_;
  RuntimeMethod& method_;
  const FlowStep& step_;
  const RuntimeClass* actual_ = nullptr;
  const RuntimeClass* wanted_ = nullptr;
};

}  // namespace

void inspectFit(const Inspector& inspector, RuntimeMethod& method, const FlowStep& step) {
  FitScan(inspector, method, step).run();
}

}  // namespace classload::vm
