#include "jit/native_frame.hpp"

#include "jit/activation.hpp"
#include "os/executable/code_pages.hpp"

// It is null unless the program is linked to ThreadSanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" __attribute__((weak, visibility("default"))) void __tsan_acquire(void*);

namespace classload::vm::jit {

#if defined(__x86_64__)

static_assert(offsetof(ActivationHead, nativeStack) == 0 && offsetof(ActivationHead, fuel) == 8);

// The escape is DW_CFA_def_cfa_expression: the frame starts 64 bytes above the address that rbp points at.
asm(R"(
  .pushsection .text.classloadEnter, "ax", @progbits
  .macro classload_function name
    .globl \name
    .hidden \name
    .type \name, @function
\name:
  .endm
  .macro classload_saved_registers
    .cfi_escape 0x0f, 0x05, 0x76, 0x00, 0x06, 0x23, 0x40
    .cfi_offset %rbp, -16
    .cfi_offset %rbx, -24
    .cfi_offset %r12, -32
    .cfi_offset %r13, -40
    .cfi_offset %r14, -48
    .cfi_offset %r15, -56
  .endm

  .p2align 4
  classload_function classloadEnter
  .cfi_startproc
  .irp saved, rbp, rbx, r12, r13, r14, r15, rax
    push %\saved
    .cfi_adjust_cfa_offset 8
  .endr
  mov %rsp, (%rdi)
  mov %rdi, %rbp
  classload_saved_registers
  mov 8(%rbp), %r12
  mov %rdx, %r15
  mov %rcx, %r14
  mov %r8, %r13
  mov %r9, %rax
  mov %rsi, %rcx
  mov (%r14), %rsi
  mov 8(%r14), %rdi
  mov 16(%r14), %r8
  mov 24(%r14), %r9
  call *%rcx
  classload_function classloadLeave
  mov %r12, 8(%rbp)
  mov (%rbp), %rsp
  .cfi_def_cfa %rsp, 64
  .irp saved, rcx, r15, r14, r13, r12, rbx, rbp
    pop %\saved
    .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
  .size classloadEnter, . - classloadEnter

  .p2align 4
  classload_function classloadCallOut
  .cfi_startproc
  classload_saved_registers
  push %rax
  call *%rax
  pop %rcx
  ret
  .cfi_endproc
  .size classloadCallOut, . - classloadCallOut

  .purgem classload_function
  .purgem classload_saved_registers
  .popsection
)");

const char* obstacleToMachineCode() {
  if (__tsan_acquire != nullptr) return "ThreadSanitizer cannot see what compiled code does";
  std::uint64_t shadowStack = 0;
  asm volatile("rdsspq %0" : "+r"(shadowStack));  // it does nothing where there is none
  if (shadowStack != 0) return "the process has a shadow stack";
  return os::allowsGeneratedCode() ? nullptr : "the system forbids executable memory";
}

#else

// They are never called, as no compiler is installed.
std::uint64_t classloadEnter(ActivationHead*, const void*, Thread*, Slot*, Frame*, std::uint64_t) { return 0; }
void classloadLeave() {}
void classloadCallOut() {}

const char* obstacleToMachineCode() { return "the processor is not x86-64"; }

#endif

}  // namespace classload::vm::jit
