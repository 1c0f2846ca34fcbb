#include "jit/generate/constant_fields.hpp"

#include <cstring>

#include "link/resolution.hpp"

namespace classload::vm::jit {
namespace {

/// JVMS 6.5, putstatic: from this version on, only a class's initializer may write its final fields.
constexpr std::uint16_t kFirstVersionWithFixedFinals = 53;

/// The names of the static fields that any method but the initializer writes.
std::set<std::string_view> staticsWrittenIn(const ClassFile& file) {
  std::set<std::string_view> names;
  for (const MethodInfo& method : file.methods) {
    if (method.codeAt == 0 || method.name == "<clinit>") continue;
    const ByteSpan code = file.code(method).bytecode;
    // Few methods have that byte in them at all.
    if (std::memchr(code.data(), static_cast<int>(Opcode::Putstatic), code.size()) == nullptr) continue;
    for (std::size_t offset = 0, length = 0; offset < code.size(); offset += length) {
      length = instructionLength(code, offset);
      if (length == 0) break;
      if (Opcode{code[offset]} != Opcode::Putstatic) continue;
      const std::uint16_t index = readU2(&code[offset + 1]);
      if (file.pool.tag(index) == Tag::Fieldref) names.insert(file.pool.member(index).name);
    }
  }
  return names;
}

}  // namespace

bool ConstantStatics::isWrittenAfterInitialization(const RuntimeField& field) {
  const ClassFile& file = field.owner->file.keepWhole();
  if (file.majorVersion >= kFirstVersionWithFixedFinals) return false;
  const auto [known, isNew] = written_.try_emplace(field.owner);
  if (isNew) known->second = staticsWrittenIn(file);
  return known->second.contains(field.name().text());
}

const RuntimeField* ConstantStatics::fieldAt(Thread& thread, RuntimeClass& user, const Site& site) {
  if (site.opcode != Opcode::Getstatic) return nullptr;
  const RuntimeField& field = resolveField(thread, user, site.index);
  const RuntimeClass& owner = *field.owner;
  if (!field.flags().isFinal() || !owner.isInitialized()) return nullptr;
  if (!owner.isJdkCode) return isWrittenAfterInitialization(field) ? nullptr : &field;
  // JLS 17.5.4 lets the standard streams change. The JDK's start-up fills in some other fields when they are needed.
  const bool isUnset = field.type == 'L' && loadVolatile<Ref>(field.staticAddress()) == nullptr;
  return isUnset || owner.name == "java/lang/System" ? nullptr : &field;
}

const RuntimeField* constantInstanceField(Ref object, std::size_t offset) {
  const RuntimeClass& type = object->type();
  const bool isHandle = type.lineage.size() > 1 && type.lineage[1]->name == "java/lang/invoke/MethodHandle";
  if (!type.isJdkCode || (!isHandle && !type.isHidden)) return nullptr;
  for (const RuntimeClass* owner : type.lineage) {
    for (const RuntimeField& field : owner->fields) {
      if (field.offset != offset || field.flags().isStatic()) continue;
      // The JDK itself replaces a handle's form.
      return field.flags().isFinal() && !(isHandle && field.name() == "form") ? &field : nullptr;
    }
  }
  return nullptr;
}

}  // namespace classload::vm::jit
