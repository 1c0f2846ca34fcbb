#include "jit/stubs.hpp"

#include "jit/activation.hpp"
#include "jit/native_frame.hpp"

namespace classload::vm::jit {
namespace {

class StubWriter {
 public:
  using enum Mnemonic;
  using enum Condition;
  using enum Reg;

  explicit StubWriter(const Offsets& offsets) : offsets_(offsets) {}

  std::optional<Stubs> write(os::CodePages& pages, bool namesThemForPerf) {
    const std::array starts{callRuntime(), callSlowly(), callShortcut(), testSubtype(), testInterface(), findEntries()};
    const std::span<const std::byte> code = out_.finish();
    pages = os::CodePages::reserve(code.size());
    const std::byte* base = code.empty() ? nullptr : pages.add(code);
    if (base == nullptr) return std::nullopt;
    if (namesThemForPerf) os::nameCodeForPerf({base, code.size()}, "classload's stubs");
    const auto at = [&](std::size_t stub) { return base + starts[stub]; };
    return Stubs{at(0), at(1), at(2), at(3), at(4), at(5)};
  }

 private:
  static constexpr Address kInnermostReturn = inActivation(offsetof(ActivationHead, innermostReturn));
  static constexpr Address kFuelLeft = inActivation(offsetof(ActivationHead, fuel));

  static Address savedPlaceOf(Reg reg) {
    return inActivation(offsetof(ActivationHead, registers) + numberOf(reg) * sizeof(Slot));
  }

  std::size_t begin() {
    out_.align(16);
    return out_.size();
  }

  void alignStack() {
    out_.store(kInnermostReturn, Rsp);
    out_.emit(And, qword(Rsp), immediate(-16));
  }

  /// Leaves the function's result in rcx, and sets the zero flag if that is null.
  void callOut(const void* (*function)(ActivationHead*)) {
    for (const Reg reg : {Rax, kSlots, kFrame}) out_.store(savedPlaceOf(reg), reg);
    out_.store(kFuelLeft, kFuel);
    alignStack();
    out_.move(Rdi, kActivation);
    out_.loadConstant(Rax, reinterpret_cast<const void*>(function));
    out_.loadConstant(Rcx, reinterpret_cast<const void*>(classloadCallOut));
    out_.emit(Call, qword(Rcx));
    out_.load(Rsp, kInnermostReturn);
    out_.load(kFuel, kFuelLeft);
    out_.move(Rcx, Rax);
    out_.load(Rax, savedPlaceOf(Rax));
    out_.emit(Test, qword(Rcx), qword(Rcx));
  }

  std::size_t callRuntime() {
    const std::size_t start = begin();
    const Label elsewhere = out_.newLabel();
    for (const Reg reg : kGeneralRegisters) out_.store(savedPlaceOf(reg), reg);
    for (const Reg reg : kFloatingRegisters) out_.store(savedPlaceOf(reg), reg);
    callOut(Activation::serveStatePoint);
    out_.jumpIf(NotEqual, elsewhere);
    for (const Reg reg : kGeneralRegisters) out_.load(reg, savedPlaceOf(reg));
    for (const Reg reg : kFloatingRegisters) out_.load(reg, savedPlaceOf(reg));
    out_.emit(Ret);
    out_.bind(elsewhere);
    out_.emit(Jmp, qword(Rcx));
    return start;
  }

  void storeArguments() {
    for (std::size_t i = 0; i < kArgumentRegisters.size(); ++i) out_.store(homeOf(i), kArgumentRegisters[i]);
  }

  std::size_t callSlowly() {
    const std::size_t start = begin();
    storeArguments();
    out_.bind(withArgumentsStored_);
    callOut(Activation::serveCall);
    out_.jumpIf(NotEqual, toCallee_);
    out_.emit(Ret);
    out_.bind(toCallee_);
    for (std::size_t i = 0; i < kArgumentRegisters.size(); ++i) out_.load(kArgumentRegisters[i], homeOf(i));
    out_.emit(Jmp, qword(Rcx));
    return start;
  }

  // A shortcut cannot throw and needs no frames, so it is called directly.
  std::size_t callShortcut() {
    const std::size_t start = begin();
    const Label declined = out_.newLabel();
    storeArguments();
    out_.move(Rbx, Rax);
    out_.store({kThread, offsets_.fuel}, kFuel);
    out_.move(kFuel, Rsp);
    out_.emit(And, qword(Rsp), immediate(-16));
    out_.move(Rdi, kThread);
    out_.move(Rsi, kSlots);
    out_.emit(Lea, qword(Rdx), qword(savedPlaceOf(Rax)));
    out_.load(Rcx, {Rbx, offsets_.bindingData});
    out_.emit(Call, qword({Rbx, offsets_.shortcut}));
    out_.move(Rsp, kFuel);
    out_.load(kFuel, {kThread, offsets_.fuel});
    out_.emit(Test, sized(1, Rax), sized(1, Rax));
    out_.jumpIf(Equal, declined);
    out_.load(Rax, savedPlaceOf(Rax));
    out_.emit(Ret);

    // If it stands before bytecode, that may have been compiled.
    const Label slowly = out_.newLabel();
    out_.bind(declined);
    out_.emit(Cmp, qword({Rbx, offsets_.function}), immediate(0));
    out_.jumpIf(NotEqual, slowly);
    out_.emit(Cmp, qword({Rbx, offsets_.forwarder}), immediate(0));
    out_.jumpIf(NotEqual, slowly);
    out_.load(Rax, {Rbx, offsets_.bytecode});
    out_.emit(Test, qword(Rax), qword(Rax));
    out_.jumpIf(Equal, slowly);
    out_.load(Rcx, {Rax, offsets_.machineCode});
    out_.emit(Test, qword(Rcx), qword(Rcx));
    out_.jumpIf(NotEqual, toCallee_);
    out_.bind(slowly);
    out_.move(Rax, Rbx);
    out_.jump(withArgumentsStored_);
    return start;
  }

  /// Searches the interfaces of rax for rcx. If it is there, its place is in rdx and the zero flag is set.
  void searchInterfaces(Reg list, Label absent) {
    const Label next = out_.newLabel();
    out_.load(Rdx, {Rax, offsets_.allInterfaces.size});
    out_.load(list, {Rax, offsets_.allInterfaces.data});
    out_.bind(next);
    out_.emit(Sub, qword(Rdx), immediate(1));
    out_.jumpIf(Below, absent);
    out_.emit(Cmp, qword({list, 0, Rdx, 3}), qword(Rcx));
    out_.jumpIf(NotEqual, next);
  }

  void returnRestoring(std::initializer_list<Reg> pushed) {
    for (const Reg reg : pushed) out_.emit(Pop, qword(reg));
    out_.emit(Ret);
  }

  // As RuntimeClass::isSubtypeOf().
  std::size_t testSubtype() {
    const std::size_t start = begin();
    const Label again = out_.newLabel();
    const Label indirect = out_.newLabel();
    const Label arrays = out_.newLabel();
    const Label no = out_.newLabel();
    const Label done = out_.newLabel();
    out_.emit(Push, qword(Rdx));
    out_.emit(Push, qword(Rsi));
    out_.bind(again);
    out_.load(Rdx, {Rcx, offsets_.lineage.size});
    out_.emit(Sub, qword(Rdx), immediate(1));
    out_.emit(Cmp, qword(Rdx), qword({Rax, offsets_.lineage.size}));
    out_.jumpIf(AboveOrEqual, indirect);
    out_.load(Rsi, {Rax, offsets_.lineage.data});
    out_.emit(Cmp, qword({Rsi, 0, Rdx, 3}), qword(Rcx));
    out_.jumpIf(NotEqual, indirect);
    out_.bind(done);
    returnRestoring({Rsi, Rdx});

    out_.bind(indirect);
    static_assert(sizeof(AccessFlags) == 2);
    out_.emit(Test, sized(2, {Rcx, offsets_.classFlags}), immediate(acc::kInterface));
    out_.jumpIf(Equal, arrays);
    searchInterfaces(Rsi, done);
    out_.jump(done);

    out_.bind(arrays);
    out_.load(Rax, {Rax, offsets_.component});
    out_.load(Rcx, {Rcx, offsets_.component});
    out_.emit(Test, qword(Rax), qword(Rax));
    out_.jumpIf(Equal, no);
    out_.emit(Test, qword(Rcx), qword(Rcx));
    out_.jumpIf(NotEqual, again);
    out_.bind(no);
    out_.emit(Or, dword(Rax), immediate(1));
    out_.jump(done);
    return start;
  }

  std::size_t testInterface() {
    const std::size_t start = begin();
    const Label done = out_.newLabel();
    out_.emit(Push, qword(Rdx));
    searchInterfaces(Rax, done);
    out_.bind(done);
    returnRestoring({Rdx});
    return start;
  }

  std::size_t findEntries() {
    const std::size_t start = begin();
    const Label absent = out_.newLabel();
    out_.emit(Push, qword(Rdx));
    out_.emit(Push, qword(Rsi));
    searchInterfaces(Rsi, absent);
    out_.load(Rax, {Rax, offsets_.dispatch});
    out_.emit(Test, qword(Rax), qword(Rax));
    out_.jumpIf(Equal, absent);
    out_.emit(Imul, qword(Rdx), qword(Rdx), immediate(-kInterfaceBytes));
    out_.load(Rax, {Rax, kEntriesOfInterface - kInterfaceBytes, Rdx});
    returnRestoring({Rsi, Rdx});
    out_.bind(absent);
    out_.loadConstant(Rax, nullptr);
    returnRestoring({Rsi, Rdx});
    return start;
  }

  const Offsets& offsets_;
  Assembler out_;
  const Label withArgumentsStored_ = out_.newLabel();
  const Label toCallee_ = out_.newLabel();
};

}  // namespace

std::optional<Stubs> makeStubs(const Offsets& offsets, os::CodePages& pages, bool namesThemForPerf) {
  return StubWriter(offsets).write(pages, namesThemForPerf);
}

}  // namespace classload::vm::jit
