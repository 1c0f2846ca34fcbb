// A switch on a string jumps by hash codes that the compiler has stored, and then compares with the constants. Here its
// call of hashCode() becomes a call of a new method, which gives the stored code for each constant, whatever text that
// gets later. So no code moves, hash codes may collide before or after, and it suits the output of any compiler.
#include "classfile/editor/string_switches.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <map>
#include <set>

#include "classfile/assembler/frames.hpp"
#include "classfile/code_writer.hpp"
#include "classfile/editor/declarations.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kStoredHashPrefix = "$switchHash$";
constexpr std::string_view kStoredHashDescriptor = "(Ljava/lang/Object;)I";

/// Hash codes by the index of a string constant.
using StoredHashes = std::map<std::uint16_t, std::int32_t>;

std::int32_t hashCodeOfConstant(std::string_view text) {
  std::uint32_t hash = 0;
  for (const char16_t unit : decodeModifiedUtf8(text)) hash = hash * 31 + unit;
  return static_cast<std::int32_t>(hash);
}

/// Whether the constant at `index` is hashCode(), or the method that an earlier relocation has put in its place.
bool isHashMethod(const ConstantPool& pool, std::size_t index) {
  if (pool.tag(index) != Tag::Methodref && pool.tag(index) != Tag::InterfaceMethodref) return false;
  const MemberRef method = pool.member(index);
  if (method.name.starts_with(kStoredHashPrefix)) return method.descriptor == kStoredHashDescriptor;
  const std::string_view owner = pool.className(method.classIndex);
  return method.name == "hashCode" && method.descriptor == "()I" &&
         (owner == "java/lang/String" || owner == "java/lang/Object");
}

class SwitchPreparer {
 public:
  SwitchPreparer(const RawClass& file, StoredHashes changing)
      : pool_(file.pool()), changing_(std::move(changing)), edited_(file.bytes) {}

  std::optional<Bytes> run() {
    std::vector<RawMember>& methods = edited_.file().methods;
    for (RawMember& method : methods) {
      if (RawAttribute* code = edited_.findAttribute(method.attributes, "Code")) prepare(*code);
    }
    if (added_.empty()) return std::nullopt;
    methods.insert(methods.end(), added_.begin(), added_.end());
    return edited_.write();
  }

 private:
  void prepare(RawAttribute& attribute) {
    const RawCode raw(edited_.file().read(attribute.body, "Code"), pool_);
    const ByteSpan bytecode = raw.code.bytecode;
    ByteWriter body;
    for (std::size_t index = 1; index < raw.instructions.size(); ++index) {
      const Opcode opcode{bytecode[raw.instructions[index]]};
      if (opcode != Opcode::Lookupswitch && opcode != Opcode::Tableswitch) continue;
      const std::uint8_t* call = &bytecode[raw.instructions[index - 1]];
      if (Opcode{*call} != Opcode::Invokevirtual && Opcode{*call} != Opcode::Invokestatic) continue;
      if (!isHashMethod(pool_, readU2(call + 1))) continue;
      const StoredHashes cases = changingCases(raw, SwitchView(bytecode, raw.instructions[index]));
      if (cases.empty()) continue;

      const std::uint16_t method = addHashMethod(cases, Opcode{*call}, readU2(call + 1));
      if (body.size() == 0) body.append(attribute.body);
      std::ranges::copy(ByteWriter().u1(static_cast<std::uint8_t>(Opcode::Invokestatic)).u2(method).span(),
                        body.bytes().begin() + (call - attribute.body.data()));
    }
    if (body.size() != 0) attribute.body = edited_.keep(std::move(body));
  }

  /// The changing constants that the method loads, and whose hash codes are keys of the switch.
  StoredHashes changingCases(const RawCode& raw, const SwitchView& view) const {
    std::set<std::int32_t> keys;
    for (std::size_t index = 0; index < view.size(); ++index) keys.insert(view.key(index));
    StoredHashes cases;
    for (const std::size_t offset : raw.instructions) {
      const std::uint8_t* load = &raw.code.bytecode[offset];
      if (Opcode{*load} != Opcode::Ldc && Opcode{*load} != Opcode::LdcW) continue;
      const auto found = changing_.find(Opcode{*load} == Opcode::Ldc ? load[1] : readU2(load + 1));
      if (found != changing_.end() && keys.contains(found->second)) cases.insert(*found);
    }
    return cases;
  }

  /// For any other string, the new method makes the call that it replaces. Gives the constant for the new method.
  std::uint16_t addHashMethod(const StoredHashes& cases, Opcode replacedCall, std::uint16_t replacedMethod) {
    const std::uint16_t major = edited_.file().majorVersion;
    if (edited_.isInterface() && major < version::kJava8) {
      throw Error(concat("the interface ", binaryName(edited_.file().name()),
                         " switches on a string that would change, which needs class file version 52"));
    }
    std::string name;
    do {
      name = concat(kStoredHashPrefix, nextNumber_++);
    } while (edited_.findMember(name, kStoredHashDescriptor) != nullptr);

    ConstantPoolWriter& pool = edited_.pool();
    const TypeState start = entryState(shapeOf(edited_, name, kStoredHashDescriptor, acc::kStatic));
    TypeStates frames;
    CodeWriter out(pool, 1);
    for (const auto& [constant, hash] : cases) {
      const Label next = out.newLabel();
      out.pushConstant(constant).load('L', 0);
      out.invoke(Opcode::Invokevirtual, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
      out.jump(Opcode::Ifeq, next).pushInt(hash).returnValue('I').bind(next);
      frames[out.size()] = start;
    }
    out.load('L', 0);
    if (replacedCall == Opcode::Invokestatic) {
      out.raw(ByteWriter().u1(static_cast<std::uint8_t>(replacedCall)).u2(replacedMethod).span());
    } else {
      out.invoke(Opcode::Invokevirtual, "java/lang/Object", "hashCode", "()I");
    }
    out.returnValue('I');
    if (major >= version::kJava6) {
      const ByteWriter table = writeFrames(frames, &start, pool);
      out.attributes().add(pool.utf8("StackMapTable"), table.span());
    }
    // As it is private, it has no part in the default serialVersionUID.
    added_.push_back({static_cast<std::uint16_t>(acc::kPrivate | acc::kStatic | acc::kSynthetic),
                      pool.utf8(name),
                      pool.utf8(kStoredHashDescriptor),
                      {{pool.utf8("Code"), edited_.keep(out.finish())}}});
    return pool.member(edited_.isInterface() ? Tag::InterfaceMethodref : Tag::Methodref, edited_.file().name(), name,
                       kStoredHashDescriptor);
  }

  const ConstantPool pool_;  // the original's
  const StoredHashes changing_;
  EditedClass edited_;
  std::vector<RawMember> added_;
  std::size_t nextNumber_ = 0;
};

}  // namespace

std::optional<Bytes> withSwitchesPreparedFor(const RawClass& file, FunctionRef<bool(std::string_view)> willChange) {
  const ConstantPool pool = file.pool();
  bool callsHashCode = false;
  for (std::size_t index = 1; index < pool.size() && !callsHashCode; ++index) callsHashCode = isHashMethod(pool, index);
  if (!callsHashCode) return std::nullopt;

  StoredHashes changing;
  for (std::size_t index = 1; index < pool.size(); ++index) {
    if (pool.tag(index) != Tag::String || !willChange(pool.string(index))) continue;
    changing.emplace(static_cast<std::uint16_t>(index), hashCodeOfConstant(pool.string(index)));
  }
  if (changing.empty()) return std::nullopt;
  return SwitchPreparer(file, std::move(changing)).run();
}

}  // namespace classload::vm
