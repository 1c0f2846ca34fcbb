// Lets a test program run unchanged on the compiler. While CLASSLOAD_TEST_COMPILED is set, each Runtime that the
// program makes compiles every method at its first call. The linker puts these functions in front of Runtime's
// constructors.
#include <classload/jit.hpp>

#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace classload::test {

void construct(Runtime* place, Runtime::Options options) asm("__real__ZN9classload7RuntimeC1ENS0_7OptionsE");
void constructCompiling(Runtime* place, Runtime::Options options) asm("__wrap__ZN9classload7RuntimeC1ENS0_7OptionsE");
void constructCompiling(Runtime* place) asm("__wrap__ZN9classload7RuntimeC1Ev");

namespace {

/// Otherwise the tests would pass on the interpreter.
void abortUnlessCompiling(const Runtime& runtime) {
  const jit::Status status = jit::status(runtime);
  if (status.isCompiling) return;
  std::fprintf(stderr, "CLASSLOAD_TEST_COMPILED is set, but nothing is compiled: %s\n", status.whyNot.c_str());
  std::abort();
}

}  // namespace

void constructCompiling(Runtime* place, Runtime::Options options) {
  if (std::getenv("CLASSLOAD_TEST_COMPILED") == nullptr) return construct(place, std::move(options));
  options.extensions.push_back(jit::extension({.compileEverything = true}));
  construct(place, std::move(options));
  static std::once_flag checked;
  std::call_once(checked, abortUnlessCompiling, *place);
}

void constructCompiling(Runtime* place) { constructCompiling(place, {}); }

}  // namespace classload::test
