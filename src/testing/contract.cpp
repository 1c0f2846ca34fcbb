#include "testing/contract.hpp"

#include <classload/errors.hpp>

#include <array>
#include <latch>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "os/system_thread.hpp"

namespace classload::vm {

void attempt(std::string_view what, FunctionRef<void()> step) {
  try {
    step();
  } catch (const std::exception& error) {
    throw Error(concat(what, ": ", error.what()));
  } catch (...) {
    throw Error(concat(what, ": it threw something that is no std::exception"));
  }
}

void BrokenRules::check(std::string_view rule, FunctionRef<void()> trial) {
  try {
    attempt(rule, trial);
  } catch (const Error& error) {
    sentences_.emplace_back(error.what());
  }
}

std::string quoted(std::string_view name) {
  constexpr std::size_t kLongest = 80;
  return concat('"', printable(utf8ToModified(name.substr(0, kLongest))), name.size() > kLongest ? "...\"" : "\"");
}

void onManyThreads(FunctionRef<void(std::size_t thread)> work) {
  std::latch start(kContractThreads);
  std::array<std::exception_ptr, kContractThreads> errors;
  std::array<os::SystemThread, kContractThreads> threads;
  for (std::size_t index = 0; index < kContractThreads; ++index) {
    threads[index] = os::SystemThread([&, index] {
      start.arrive_and_wait();
      try {
        work(index);
      } catch (...) {
        errors[index] = std::current_exception();
      }
    });
  }
  for (os::SystemThread& thread : threads) thread.join();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace classload::vm
