#include "jit/x64/assembler.hpp"

#include <asmjit/x86.h>

#include <array>
#include <cassert>
#include <cstring>

namespace classload::vm::jit {
namespace {

namespace x86 = asmjit::x86;

constexpr std::array kInstructionIds{
#define CLASSLOAD_MNEMONIC(Name) asmjit::InstId{x86::Inst::kId##Name},
#include "jit/x64/mnemonics.def"
#undef CLASSLOAD_MNEMONIC
};

x86::Gp general(Reg reg, unsigned bytes = 8) {
  const auto number = static_cast<std::uint32_t>(reg);
  switch (bytes) {
    case 1: return x86::gpb(number);
    case 2: return x86::gpw(number);
    case 4: return x86::gpd(number);
    default: return x86::gpq(number);
  }
}

asmjit::Operand encoded(const Arg& arg) {
  const auto [base, offset, index, shift] = arg.place;
  switch (arg.kind) {
    case Arg::Kind::Register:
      if (isFloating(base)) return x86::xmm(numberOf(base) - numberOf(Reg::Xmm0));
      return general(base, arg.bytes);
    case Arg::Kind::Memory:
      if (index == Reg::None) return x86::ptr(general(base), offset, arg.bytes);
      return x86::ptr(general(base), general(index), shift, offset, arg.bytes);
    case Arg::Kind::Immediate: return asmjit::Imm(arg.number);
    case Arg::Kind::None: break;
  }
  return {};
}

asmjit::Label encoded(Label label) { return asmjit::Label(label.id); }
x86::CondCode encoded(Condition condition) { return static_cast<x86::CondCode>(condition); }

}  // namespace

struct Assembler::Encoder {
  void check(asmjit::Error error) {
    assert(error == asmjit::kErrorOk || error == asmjit::kErrorOutOfMemory);
    hasFailed |= error != asmjit::kErrorOk;
  }

  asmjit::CodeHolder code;
  x86::Assembler out;
  bool hasFailed = false;
};

Assembler::Assembler() : encoder_(std::make_unique<Encoder>()) {
  encoder_->check(encoder_->code.init(asmjit::Environment(asmjit::Arch::kX64)));
  if (!encoder_->hasFailed) encoder_->check(encoder_->code.attach(&encoder_->out));
  if (encoder_->hasFailed) throw std::bad_alloc();
  encoder_->out.addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
}

Assembler::~Assembler() = default;

void Assembler::emit(Mnemonic mnemonic, const Arg& first, const Arg& second, const Arg& third) {
  const asmjit::InstId id = kInstructionIds[static_cast<std::size_t>(mnemonic)];
  encoder_->check(encoder_->out.emit(id, encoded(first), encoded(second), encoded(third)));
}

void Assembler::jump(Label target) { encoder_->check(encoder_->out.jmp(encoded(target))); }

void Assembler::jumpIf(Condition condition, Label target) {
  encoder_->check(encoder_->out.j(encoded(condition), encoded(target)));
}

void Assembler::setIf(Condition condition, Reg target) {
  encoder_->check(encoder_->out.set(encoded(condition), general(target, 1)));
}

void Assembler::moveIf(Condition condition, const Arg& target, const Arg& source) {
  encoder_->check(encoder_->out.emit(x86::Inst::cmovccFromCond(encoded(condition)), encoded(target), encoded(source)));
}

void Assembler::move(Reg target, Reg source) {
  if (target == source) return;
  const Mnemonic withinKind = isFloating(target) ? Mnemonic::Movaps : Mnemonic::Mov;
  emit(isFloating(target) == isFloating(source) ? withinKind : Mnemonic::Movq, qword(target), qword(source));
}

void Assembler::load(Reg target, Address source) {
  emit(isFloating(target) ? Mnemonic::Movq : Mnemonic::Mov, qword(target), qword(source));
}

void Assembler::store(Address target, Reg source) {
  emit(isFloating(source) ? Mnemonic::Movq : Mnemonic::Mov, qword(target), qword(source));
}

void Assembler::loadConstant(Reg target, std::uint64_t bits) {
  emit(Mnemonic::Mov, sized(bits <= UINT32_MAX ? 4 : 8, target), immediate(static_cast<std::int64_t>(bits)));
}

void Assembler::loadAddress(Reg target, Label label) {
  encoder_->check(encoder_->out.lea(general(target), x86::ptr(encoded(label))));
}

void Assembler::tag(const void* address) {
  std::array<std::uint8_t, kTagBytes> bytes{0x48, 0xB9};  // mov rcx, imm64
  std::memcpy(&bytes[2], &address, sizeof address);
  encoder_->check(encoder_->out.embed(bytes.data(), bytes.size()));
}

Label Assembler::newLabel() {
  const asmjit::Label made = encoder_->out.newLabel();
  if (!made.isValid()) throw std::bad_alloc();
  return {made.id()};
}

void Assembler::bind(Label label) { encoder_->check(encoder_->out.bind(encoded(label))); }
void Assembler::align(unsigned bytes) { encoder_->check(encoder_->out.align(asmjit::AlignMode::kCode, bytes)); }

void Assembler::embedDistance(Label label, Label base) {
  encoder_->check(encoder_->out.embedInt32(static_cast<std::int32_t>(offsetOf(label) - offsetOf(base))));
}

std::size_t Assembler::offsetOf(Label label) const { return encoder_->code.labelOffset(label.id); }
std::size_t Assembler::size() const { return encoder_->out.offset(); }

std::span<const std::byte> Assembler::finish() {
  assert(encoder_->hasFailed || !encoder_->code.hasUnresolvedLinks());
  if (encoder_->hasFailed || encoder_->code.hasUnresolvedLinks()) return {};
  return std::as_bytes(std::span(encoder_->out.bufferData(), size()));
}

}  // namespace classload::vm::jit
