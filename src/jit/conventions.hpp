#pragma once

#include <array>

#include "jit/x64/assembler.hpp"
#include "runtime/thread.hpp"

// What compiled code keeps where.
//
// A call moves kSlots and kFrame on to where the interpreter would put the callee's frame, but writes no Frame. The
// native stack holds nothing but return addresses, from which the Frames are made when the runtime needs them. A call
// keeps no other register. It has its callee's Executable in rax, and gets its result there.
namespace classload::vm::jit {

inline constexpr Reg kThread = Reg::R15;
/// The first slot of the running method. The slots of the methods that are inlined in it follow.
inline constexpr Reg kSlots = Reg::R14;
inline constexpr Reg kFrame = Reg::R13;
inline constexpr Reg kFuel = Reg::R12;
/// See activation.hpp.
inline constexpr Reg kActivation = Reg::Rbp;

/// The first slots of a call's arguments travel here. The others are in the callee's slots.
inline constexpr std::array kArgumentRegisters{Reg::Rsi, Reg::Rdi, Reg::R8, Reg::R9};

/// The registers that hold values, in the order in which they are taken. rax, rcx and xmm15 are for passing use.
inline constexpr std::array kGeneralRegisters{Reg::Rbx, Reg::R10, Reg::R11, Reg::Rsi,
                                              Reg::Rdi, Reg::R8,  Reg::R9,  Reg::Rdx};
inline constexpr auto kFloatingRegisters = [] {
  std::array<Reg, numberOf(Reg::Xmm7) - numberOf(Reg::Xmm0) + 1> registers{};
  for (std::size_t i = 0; i < registers.size(); ++i) registers[i] = static_cast<Reg>(numberOf(Reg::Xmm0) + i);
  return registers;
}();

inline constexpr std::int32_t kSlotBytes = sizeof(Slot);
inline constexpr std::int32_t kFrameBytes = sizeof(Frame);
/// With what is inlined in it. The stack's check lets a method go so far into the reserve.
inline constexpr std::size_t kMostSlots = 1024;

constexpr Address homeOf(std::size_t slot) { return {kSlots, static_cast<std::int32_t>(slot) * kSlotBytes}; }

/// Where compiled code finds the members of the runtime's objects.
struct Offsets {
  explicit Offsets(Thread& thread);

  struct OfSpan {
    std::int32_t data;
    std::int32_t size;
  };

  // In a Thread
  std::int32_t fuel;
  std::int32_t freeRuns;
  // In a RuntimeClass
  std::int32_t typeLetter;
  std::int32_t classFlags;
  std::int32_t dispatch;
  std::int32_t component;
  std::int32_t mirror;
  OfSpan lineage;
  OfSpan allInterfaces;
  // In an Executable
  std::int32_t machineCode;
  std::int32_t shortcut;
  std::int32_t bindingData;
  std::int32_t function;
  std::int32_t forwarder;
  std::int32_t bytecode;
};

}  // namespace classload::vm::jit
