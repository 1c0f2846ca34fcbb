#include "runtime/faults.hpp"

#include "base/errors.hpp"
#include "loader/class_access.hpp"

namespace classload::vm::fault {

void nullPointer() { throwJava("java.lang.NullPointerException"); }

void divisionByZero() { throwJava("java.lang.ArithmeticException", "/ by zero"); }

void indexOutOfBounds(std::int32_t index, std::int32_t length) {
  throwJava("java.lang.ArrayIndexOutOfBoundsException", concat("Index ", index, " out of bounds for length ", length));
}

void arrayStore(const RuntimeClass& stored) { throwJava("java.lang.ArrayStoreException", stored.binaryName()); }

void classCast(const RuntimeClass& actual, const RuntimeClass& wanted) {
  throwJava("java.lang.ClassCastException", concat("class ", actual.binaryName(), " cannot be cast to class ",
                                                   wanted.binaryName(), " (", describePlaces(actual, wanted), ')'));
}

void unbalancedMonitors() { throwJava("java.lang.IllegalMonitorStateException"); }

void unevenSubroutine() {
  throwJava("java.lang.InternalError", "a subroutine that changes the depth of the operand stack cannot be run");
}

}  // namespace classload::vm::fault
