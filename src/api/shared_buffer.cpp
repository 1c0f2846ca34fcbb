#include <classload/runtime.hpp>
#include <classload/shared_buffer.hpp>

#include "api/access.hpp"
#include "api/runtime_parts.hpp"
#include "jdk/memory/loan.hpp"

namespace classload {

struct SharedBuffer::State {
  State(Runtime& runtime, std::span<const std::byte> memory, bool isWritable) {
    if (memory.size() > INT32_MAX) {
      throw Error(vm::concat("cannot lend ", memory.size(), " bytes: a ByteBuffer holds at most ", INT32_MAX));
    }
    vm::enter(vm::Access::threadRegistryOf(runtime), [&](vm::Thread& thread) {
      if (vm::RuntimeParts::of(thread).javaHome().empty()) {
        throw Error("a SharedBuffer needs a JDK: the built-in core has no ByteBuffer");
      }
      buffer = vm::handleOf(thread, loan.emplace(thread, memory, isWritable).newBuffer(thread));
    });
  }

  std::optional<vm::Loan> loan;
  Object buffer;
};

SharedBuffer::SharedBuffer(Runtime& runtime, std::span<std::byte> memory)
    : state_(std::make_unique<State>(runtime, memory, true)) {}

SharedBuffer::SharedBuffer(Runtime& runtime, std::span<const std::byte> memory)
    : state_(std::make_unique<State>(runtime, memory, false)) {}

SharedBuffer::SharedBuffer(SharedBuffer&& other) noexcept = default;

SharedBuffer& SharedBuffer::operator=(SharedBuffer&& other) noexcept = default;

SharedBuffer::~SharedBuffer() = default;

const Object& SharedBuffer::object() const {
  if (!state_) throw Error("the SharedBuffer has been moved from");
  return state_->buffer;
}

}  // namespace classload
