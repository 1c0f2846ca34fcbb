#pragma once

#include <algorithm>

#include "interp/interpreter.hpp"
#include "interp/quickening.hpp"
#include "interp/translation.hpp"
#include "runtime/arithmetic.hpp"
#include "runtime/arrays.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/faults.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/monitors.hpp"

// Every member must be inlined into the loop, so that the object is never in memory and its members stay in registers.
#define CLASSLOAD_STEP [[gnu::always_inline]]

namespace classload::vm {

/// What each op of ops.def does. A step ends with `at_` on the instruction to run next. Before anything that may throw,
/// collect or look at the stack, it calls save(). A step that faults leaves a pending exception, and goes on at
/// Unwind.
class OpHandlers {
 public:
  using Byte = std::int8_t;
  using Short = std::int16_t;
  using Char = char16_t;
  using Int = std::int32_t;
  using Long = std::int64_t;

  CLASSLOAD_STEP explicit OpHandlers(Thread& thread) : thread_(thread) { resume(); }

  CLASSLOAD_STEP Op op() const { return at_->currentOp(); }
  CLASSLOAD_STEP Op link() { return quicken(thread_, save()); }
  CLASSLOAD_STEP void leave() { save(); }
  CLASSLOAD_STEP Op runCompiled() {
    save();
    const Op next = Interpreter::of(thread_.world()).compiler()->run(thread_);
    resume();
    return next;
  }

  /// Does what the row of `kOp` says.
  template <Op kOp>
  CLASSLOAD_STEP void step() {
#define CLASSLOAD_OP(Name, ...) \
  if constexpr (kOp == Op::Name) __VA_ARGS__;
#include "interp/ops.def"
#undef CLASSLOAD_OP
  }

 private:
  CLASSLOAD_STEP Frame& frame() const { return *thread_.stack().top(); }
  CLASSLOAD_STEP Frame& save() {
    frame().position = at_;
    return frame();
  }
  CLASSLOAD_STEP void resume() {
    at_ = instructionOf(frame());
    slots_ = frame().slots;
  }

  CLASSLOAD_STEP void next() { ++at_; }
  CLASSLOAD_STEP const Operand& operand() const { return at_->operand; }
  CLASSLOAD_STEP Int immediate() const { return operand().pair.immediate; }
  template <class T>
  CLASSLOAD_STEP T a() const {
    return slots_[at_->a].as<T>();
  }
  template <class T>
  CLASSLOAD_STEP T b() const {
    return slots_[at_->b].as<T>();
  }
  template <class T>
  CLASSLOAD_STEP T c() const {
    return slots_[at_->c].as<T>();
  }
  template <class T>
  CLASSLOAD_STEP void result(T value) {
    slots_[at_->a] = Slot::of(value);
    next();
  }

  /// Ends the step with the exception that a function of `fault` leaves pending.
  template <class Fault, class... Details>
  CLASSLOAD_STEP void raise(const Fault& leavePending, const Details&... details) {
    save();
    leavePending(thread_, details...);
    at_ = const_cast<Instruction*>(&kUnwind);
  }
  /// If true, the step has ended with a NullPointerException.
  CLASSLOAD_STEP bool faultsIfNull(Ref object) {
    if (object != nullptr) [[likely]] {
      return false;
    }
    raise(fault::nullPointer);
    return true;
  }

  // Moves and arithmetic

  template <int kCount>
  CLASSLOAD_STEP void move() {
    Slot* target = &slots_[at_->a];
    target[0] = slots_[at_->b];
    if constexpr (kCount > 1) target[1] = slots_[at_->c];
    if constexpr (kCount > 2) target[2] = slots_[operand().moreSources[0]];
    if constexpr (kCount > 3) target[3] = slots_[operand().moreSources[1]];
    next();
  }
  CLASSLOAD_STEP void constant() { result(operand().constant.bits); }

  template <class From, class To, To (*kFunction)(From)>
  CLASSLOAD_STEP void unary() {
    result(kFunction(b<From>()));
  }
  template <class From, class To>
  CLASSLOAD_STEP void conversion() {
    result(math::convert<From, To>(b<From>()));
  }
  template <class T, T (*kFunction)(T, T)>
  CLASSLOAD_STEP void binary() {
    result(kFunction(b<T>(), c<T>()));
  }
  template <class T, T (*kFunction)(T, T)>
  CLASSLOAD_STEP void withConstant() {
    result(kFunction(b<T>(), operand().constant.as<T>()));
  }
  template <class T, Int kIfUnordered>
  CLASSLOAD_STEP void comparison() {
    result(math::compare(b<T>(), c<T>(), kIfUnordered));
  }
  template <class T, T (*kFunction)(T, T)>
  CLASSLOAD_STEP void division() {
    if (c<T>() == 0) [[unlikely]] {
      return raise(fault::divisionByZero);
    }
    binary<T, kFunction>();
  }

  // Control flow. Fuel counts executed code without any cost in straight-line code. A return is charged for all code
  // before it in the method. A backward jump is charged for the code that it repeats, and a forward jump is refunded
  // the code that it skips.

  CLASSLOAD_STEP void burn(std::int64_t fuel, Poll where) {
    if (thread_.budget().burn(fuel)) [[unlikely]] {
      save();
      Interpreter::poll(thread_, where);
    }
  }
  CLASSLOAD_STEP void jump(std::ptrdiff_t distance) {
    at_ = at_->after(distance);
    burn(-distance + kInstructionBytes, distance <= 0 ? Poll::Loop : Poll::Jump);
  }
  CLASSLOAD_STEP void branchIf(bool taken) {
    if (taken) {
      jump(operand().pair.distance);
    } else {
      next();
    }
  }
  CLASSLOAD_STEP void addAndGoto() {
    slots_[at_->a] = Slot::of(math::add(b<Int>(), immediate()));
    branchIf(true);
  }
  CLASSLOAD_STEP void tableSwitch() {
    const SwitchTable& table = *operand().table;
    const std::size_t index = math::wrapping(math::subtract(b<Int>(), table.keys[0]));
    jump(table.distances[std::min(index, table.distances.size() - 1)]);
  }
  CLASSLOAD_STEP void lookupSwitch() {
    const SwitchTable& table = *operand().table;
    const auto found = std::lower_bound(table.keys.begin(), table.keys.end(), b<Int>());
    jump(found != table.keys.end() && *found == b<Int>() ? table.distances[found - table.keys.begin()]
                                                         : table.distances.back());
  }
  CLASSLOAD_STEP void jumpToSubroutine() {
    slots_[at_->a] = Slot::of(at_ + 1);
    branchIf(true);
  }
  CLASSLOAD_STEP void returnFromSubroutine() {
    const auto* resumption = b<const Instruction*>();
    if (resumption->c != at_->c) return raise(fault::unevenSubroutine);
    jump((resumption - at_) * kInstructionBytes);
  }

  // Arrays and fields

  /// If true, the step has ended with the exception for a null array or an index outside it.
  CLASSLOAD_STEP bool faultsIfNoElement() {
    Ref array = b<Ref>();
    if (faultsIfNull(array)) return true;
    if (c<std::uint32_t>() < static_cast<std::uint32_t>(array->length())) [[likely]] {
      return false;
    }
    raise(fault::indexOutOfBounds, c<Int>(), array->length());
    return true;
  }
  CLASSLOAD_STEP void arrayLength() {
    if (!faultsIfNull(b<Ref>())) result(b<Ref>()->length());
  }
  template <class T>
  CLASSLOAD_STEP void loadElement() {
    if (!faultsIfNoElement()) result(b<Ref>()->element<T>(c<std::uint32_t>()));
  }
  template <class T>
  CLASSLOAD_STEP void setElement(T value) {
    vm::storeElement(b<Ref>(), c<std::uint32_t>(), value);
    next();
  }
  template <class T>
  CLASSLOAD_STEP void storeElement() {
    if (!faultsIfNoElement()) setElement(a<T>());
  }
  CLASSLOAD_STEP void storeByteOrBoolean() {
    if (faultsIfNoElement()) return;
    setElement(static_cast<Byte>(b<Ref>()->type().component->type == 'Z' ? a<Int>() & 1 : a<Int>()));
  }
  CLASSLOAD_STEP void storeReferenceElement() {
    if (faultsIfNoElement()) return;
    Ref value = a<Ref>();
    if (value != nullptr && !value->type().isSubtypeOf(*b<Ref>()->type().component)) [[unlikely]] {
      return raise(fault::arrayStore, value->type());
    }
    setElement(value);
  }

  CLASSLOAD_STEP void* fieldAddress() const { return c<Ref>()->addressAt(operand().offset); }
  template <class T>
  CLASSLOAD_STEP void getField() {
    if (!faultsIfNull(c<Ref>())) result(loadValue<T>(fieldAddress()));
  }
  template <class T>
  CLASSLOAD_STEP void getVolatileField() {
    if (!faultsIfNull(c<Ref>())) result(loadVolatile<T>(fieldAddress()));
  }
  template <class T>
  CLASSLOAD_STEP void putField(T value) {
    if (faultsIfNull(c<Ref>())) return;
    storeValue(fieldAddress(), value);
    next();
  }
  template <class T>
  CLASSLOAD_STEP void putStatic(T value) {
    storeValue(operand().address, value);
    next();
  }
  /// Null if the step has ended with a NullPointerException.
  CLASSLOAD_STEP void* anyFieldAddress() {
    const RuntimeField& field = *operand().field;
    if (field.flags().isStatic()) return field.staticAddress();
    return faultsIfNull(c<Ref>()) ? nullptr : c<Ref>()->addressAt(field.offset);
  }
  CLASSLOAD_STEP void getAnyField() {
    if (const void* address = anyFieldAddress()) result(loadSlot(address, operand().field->type).bits);
  }
  CLASSLOAD_STEP void putAnyField() {
    void* address = anyFieldAddress();
    if (address == nullptr) return;
    storeSlot(address, operand().field->type, slots_[at_->b]);
    next();
  }

  // Objects

  CLASSLOAD_STEP void newObject() {
    save();
    result(thread_.allocate(*operand().type, operand().type->instanceSize));
  }
  CLASSLOAD_STEP void newArray() {
    save();
    result(thread_.allocateArray(*operand().type, b<Int>()));
  }
  CLASSLOAD_STEP void newMultiArray() {
    const std::size_t dimensions = translationOf(*save().code).siteOf(at_).argumentSlots;
    slots_[at_->b] = slots_[at_->c];
    result(allocateMultiArray(thread_, *operand().type, {&slots_[at_->b], dimensions}));
  }
  CLASSLOAD_STEP void checkCast() {
    Ref object = b<Ref>();
    if (object != nullptr && &object->type() != operand().type && !object->type().isSubtypeOf(*operand().type))
        [[unlikely]] {
      return raise(fault::classCast, object->type(), *operand().type);
    }
    next();
  }

  // Calls

  CLASSLOAD_STEP void call(const Executable& callee, Ref firstArgument) {
    save();
    Slot* arguments = &slots_[at_->b];
    arguments[0] = Slot::of(firstArgument);
    void* entry = callee.entry.load(std::memory_order_relaxed);
    if (entry != nullptr && thread_.stack().hasRoomFor(arguments + callee.frameSlots)) [[likely]] {
      at_ = static_cast<Instruction*>(entry);
      slots_ = arguments;
      thread_.stack().push(callee, entry, arguments);
    } else {
      Interpreter::call(thread_, callee, arguments);
      resume();
    }
  }
  CLASSLOAD_STEP void callDirect() {
    if (!faultsIfNull(c<Ref>())) call(*operand().code, c<Ref>());
  }
  CLASSLOAD_STEP void callShortcut() {
    const Executable& callee = *operand().code;
    slots_[at_->b] = slots_[at_->c];
    if (callee.binding.shortcut(thread_, &slots_[at_->b], slots_[at_->a], callee.binding.data)) [[likely]] {
      next();
    } else if (callee.method->flags().isStatic() || !faultsIfNull(c<Ref>())) {
      call(callee, c<Ref>());
    }
  }
  CLASSLOAD_STEP void callHost() {
    const Executable& callee = *knownExecutableOf(*operand().code->method);  // it may have been bound again
    const HostFunction* host = callee.binding.host;
    if (host == nullptr || thread_.isStopping()) [[unlikely]] {
      return call(callee, c<Ref>());
    }
    save();
    slots_[at_->b] = slots_[at_->c];
    // The stack's reserve has room for this frame, and a call back into Java checks for more.
    thread_.stack().push(callee, &slots_[at_->b]);
    std::uint64_t returned = 0;
    {
      const SafeRegion safe(thread_);
      returned = host->run(host->function, &slots_[at_->b].bits);
    }
    thread_.stack().pop();
    result(returned);
  }
  CLASSLOAD_STEP void callVirtual() {
    Ref receiver = c<Ref>();
    if (faultsIfNull(receiver)) return;
    DispatchTable* table = knownDispatchTableOf(receiver->type());
    const Executable* callee =
        table != nullptr ? table->virtualEntry(operand().offset).load(std::memory_order_acquire) : nullptr;
    if (callee == nullptr) [[unlikely]] {
      save();
      callee = &selectVirtual(thread_, receiver->type(), operand().offset);
    }
    call(*callee, receiver);
  }
  CLASSLOAD_STEP void callCached() {
    Ref receiver = c<Ref>();
    if (faultsIfNull(receiver)) return;
    CallSite& site = *operand().callSite;
    const Executable* callee = nullptr;
    if (site.seen[0].receiver.load(std::memory_order_acquire) == &receiver->type()) [[likely]] {
      callee = site.seen[0].target;
    } else if (site.seen[1].receiver.load(std::memory_order_acquire) == &receiver->type()) {
      callee = site.seen[1].target;
    } else {
      callee = &selectAt(thread_, receiver->type(), site, *save().code->method->owner);
    }
    call(*callee, receiver);
  }
  CLASSLOAD_STEP void callLinked() {
    const LinkedCall& site = *operand().linkedCall;
    if (site.hasReceiver && faultsIfNull(c<Ref>())) return;
    slots_[at_->b + site.argumentSlots] = Slot::of(site.appendix);
    call(*site.target, c<Ref>());
  }

  CLASSLOAD_STEP void popFrame() {
    thread_.stack().pop();
    resume();
  }
  CLASSLOAD_STEP void returnVoid() {
    burn(operand().pair.distance, Poll::Return);
    popFrame();
    next();
  }
  CLASSLOAD_STEP void returnValue() {
    burn(operand().pair.distance, Poll::Return);
    const Long value = b<Long>() & immediate();
    popFrame();
    result(value);
  }

  // Exceptions and monitors

  CLASSLOAD_STEP void throwObject() {
    if (faultsIfNull(b<Ref>())) return;
    save();
    thread_.setPendingException(b<Ref>());
    unwind();
  }
  CLASSLOAD_STEP void unwind() {
    Interpreter::unwind(thread_);
    resume();
  }
  CLASSLOAD_STEP void fail() {
    if (operand().failure == nullptr) return raise(fault::unevenSubroutine);
    raise(fault::repeat, *operand().failure);
  }
  CLASSLOAD_STEP void monitorEnter() {
    if (faultsIfNull(b<Ref>())) return;
    save();
    Monitors::enter(thread_, b<Ref>());
    next();
  }
  CLASSLOAD_STEP void monitorExit() {
    if (faultsIfNull(b<Ref>())) return;
    save();
    Monitors::exit(thread_, b<Ref>());
    next();
  }
  CLASSLOAD_STEP void lockMethod() {
    const RuntimeMethod& method = *save().code->method;
    Monitors::enter(thread_, method.flags().isStatic() ? mirrorOf(thread_, *method.owner) : b<Ref>());
    next();
  }
  CLASSLOAD_STEP void unlockMethod() {
    const std::size_t expected = save().code->method->flags().isSynchronized() ? 1 : 0;
    if (Monitors::releaseFrom(thread_, &frame()) != expected) return raise(fault::unbalancedMonitors);
    next();
  }

  static constexpr Instruction kUnwind{Op::Unwind};

  Thread& thread_;
  Instruction* at_ = nullptr;
  Slot* slots_ = nullptr;
};

}  // namespace classload::vm

#undef CLASSLOAD_STEP
