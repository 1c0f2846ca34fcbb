#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

// Encodes instructions for x86-64. Only assembler.cpp knows asmjit, whose API changes between versions.
namespace classload::vm::jit {

// clang-format off
enum class Reg : std::uint8_t {
  Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15,
  Xmm0, Xmm7 = 23, Xmm15 = 31,
  None,
};

/// In the order of their encodings, so that each stands beside its opposite.
enum class Condition : std::uint8_t {
  Overflow, NoOverflow, Below, AboveOrEqual, Equal, NotEqual, BelowOrEqual, Above,
  Negative, NotNegative, Unordered, Ordered, Less, GreaterOrEqual, LessOrEqual, Greater,
};
// clang-format on

enum class Mnemonic : std::uint8_t {
#define CLASSLOAD_MNEMONIC(Name) Name,
#include "jit/x64/mnemonics.def"
#undef CLASSLOAD_MNEMONIC
};

inline constexpr std::size_t kRegisterCount = 32;
constexpr std::size_t numberOf(Reg reg) { return static_cast<std::size_t>(reg); }
constexpr bool isFloating(Reg reg) { return reg >= Reg::Xmm0; }
constexpr Condition opposite(Condition condition) {
  return static_cast<Condition>(static_cast<unsigned>(condition) ^ 1U);
}

struct Label {
  std::uint32_t id = UINT32_MAX;

  explicit operator bool() const { return id != UINT32_MAX; }
};

/// base + offset + (index << shift)
struct Address {
  Reg base = Reg::None;
  std::int32_t offset = 0;
  Reg index = Reg::None;
  std::uint8_t shift = 0;
};

/// An operand of an instruction.
struct Arg {
  enum class Kind : std::uint8_t { None, Register, Memory, Immediate };

  Kind kind = Kind::None;
  std::uint8_t bytes = 0;
  /// A register is in `base`.
  Address place{};
  std::int64_t number = 0;
};

// Beware that `{reg}` is a Reg here. Write `Address{reg}`.
constexpr Arg sized(unsigned bytes, Reg reg) { return {Arg::Kind::Register, static_cast<std::uint8_t>(bytes), {reg}}; }
constexpr Arg sized(unsigned bytes, Address at) { return {Arg::Kind::Memory, static_cast<std::uint8_t>(bytes), at}; }
constexpr Arg qword(Reg reg) { return sized(8, reg); }
constexpr Arg qword(Address at) { return sized(8, at); }
constexpr Arg dword(Reg reg) { return sized(4, reg); }
constexpr Arg dword(Address at) { return sized(4, at); }
constexpr Arg immediate(std::int64_t number) { return {Arg::Kind::Immediate, 0, {}, number}; }
constexpr bool fitsImmediate(std::int64_t number) { return number == static_cast<std::int32_t>(number); }

/// Its code can run at any address. An instruction that cannot be encoded makes finish() fail.
class Assembler {
 public:
  Assembler();
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;
  ~Assembler();

  void emit(Mnemonic mnemonic, const Arg& first = {}, const Arg& second = {}, const Arg& third = {});
  void jump(Label target);
  void jumpIf(Condition condition, Label target);
  /// Sets the lowest byte of `target` to 1 or 0.
  void setIf(Condition condition, Reg target);
  void moveIf(Condition condition, const Arg& target, const Arg& source);

  // These move 64 bits, between registers of either kind. They leave the flags alone.
  void move(Reg target, Reg source);
  void load(Reg target, Address source);
  void store(Address target, Reg source);
  /// `target` is a general register.
  void loadConstant(Reg target, std::uint64_t bits);
  void loadConstant(Reg target, const void* address) {
    loadConstant(target, reinterpret_cast<std::uintptr_t>(address));
  }
  void loadAddress(Reg target, Label label);
  /// Loads `address` into rcx, by an instruction whose last 8 bytes of kTagBytes are that address.
  void tag(const void* address);
  static constexpr std::size_t kTagBytes = 10;

  Label newLabel();
  void bind(Label label);
  void align(unsigned bytes);
  /// Four bytes that hold `label` less `base`. Both are bound.
  void embedDistance(Label label, Label base);
  std::size_t offsetOf(Label label) const;
  std::size_t size() const;

  /// The code, which lives as long as this object. Empty if something could not be encoded.
  std::span<const std::byte> finish();

 private:
  struct Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace classload::vm::jit
