#include "runtime/faults.hpp"

#include "loader/class_access.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm::fault {

void nullPointer(Thread& thread) { setPending(thread, {"java.lang.NullPointerException", ""}); }

void divisionByZero(Thread& thread) { setPending(thread, {"java.lang.ArithmeticException", "/ by zero"}); }

void indexOutOfBounds(Thread& thread, std::int32_t index, std::int32_t length) {
  setPending(thread, {"java.lang.ArrayIndexOutOfBoundsException",
                      concat("Index ", index, " out of bounds for length ", length)});
}

void arrayStore(Thread& thread, const RuntimeClass& stored) {
  setPending(thread, {"java.lang.ArrayStoreException", stored.binaryName()});
}

void classCast(Thread& thread, const RuntimeClass& actual, const RuntimeClass& wanted) {
  setPending(thread,
             {"java.lang.ClassCastException", concat("class ", actual.binaryName(), " cannot be cast to class ",
                                                     wanted.binaryName(), " (", describePlaces(actual, wanted), ')')});
}

void unbalancedMonitors(Thread& thread) { setPending(thread, {"java.lang.IllegalMonitorStateException", ""}); }

void stackOverflow(Thread& thread) { setPending(thread, {"java.lang.StackOverflowError", ""}); }

void repeat(Thread& thread, const JavaException::Parts& failure) { setPending(thread, JavaException(failure)); }

void unevenSubroutine(Thread& thread) {
  setPending(thread,
             {"java.lang.InternalError", "a subroutine that changes the depth of the operand stack cannot be run"});
}

}  // namespace classload::vm::fault
