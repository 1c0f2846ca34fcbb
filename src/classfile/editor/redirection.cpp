// A static call is never longer than the one it replaces, and leaves the same stack, so no code moves.
#include "classfile/editor/redirection.hpp"

#include <classload/errors.hpp>

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "classfile/editor/new_code.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/opcodes.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

struct NamedMethod {
  NamedMethod(const MemberReference& reference, NameRules rules)
      : owner(internalName(reference.className)),
        name(utf8ToModified(reference.name)),
        descriptor(internalName(reference.descriptor)),
        isInterface(reference.isInterface) {
    if (name.starts_with('<')) throw Error("a constructor or an initializer cannot take part in a redirection");
    if (!isValidClassName(std::string_view(owner), rules) || !isValidMethodName(std::string_view(name), rules) ||
        !isValidMethodDescriptor(std::string_view(descriptor), rules)) {
      throw Error(concat(reference.className, '.', reference.name, reference.descriptor, " is no valid method"));
    }
  }

  std::string owner;
  std::string name;
  std::string descriptor;
  bool isInterface;
};

class Redirection {
 public:
  Redirection(EditedClass& edited, const MemberReference& from, const MemberReference& to)
      : edited_(edited), from_(from, NameRules::Modern), to_(to, nameRulesFor(edited.file().majorVersion)) {
    if (to_.descriptor == from_.descriptor) return;
    receiver_ = *parameterTypes(to_.descriptor).begin();
    if (receiver_.empty() || !isReference(receiver_[0]) ||
        std::string_view(to_.descriptor).substr(1 + receiver_.size()) != std::string_view(from_.descriptor).substr(1)) {
      throw Error("the new method must have the same descriptor, or take the receiver as an extra first parameter");
    }
  }

  void run() {
    const RawMember* targetItself =
        to_.owner == edited_.file().name() ? edited_.findMember(to_.name, to_.descriptor) : nullptr;
    for (RawMember& method : edited_.file().methods) {
      RawAttribute* code = edited_.findAttribute(method.attributes, "Code");
      if (code != nullptr && &method != targetItself) redirectInstructions(*code);
    }
    redirectHandles();
    for (const auto& [code, body] : newBodies_) code->body = body;
    for (const auto& [index, body] : newConstants_) edited_.pool().overwrite(index, body);
  }

 private:
  ConstantPool pool() const { return edited_.pool().view(); }

  bool isRedirected(std::uint16_t index, bool isSpecial) const {
    if (pool().tag(index) != Tag::Methodref && pool().tag(index) != Tag::InterfaceMethodref) return false;
    const MemberRef member = pool().member(index);
    // The static method could not make a call through `super`, and a virtual call from it might come straight back.
    if (isSpecial && from_.owner != edited_.file().name()) return false;
    return member.name == from_.name && member.descriptor == from_.descriptor &&
           pool().className(member.classIndex) == from_.owner;
  }

  /// The constant for the new method.
  std::uint16_t target(bool replacesStatic) {
    if (replacesStatic != receiver_.empty()) {
      throw Error(replacesStatic ? "that method is static, so the new one must have the same descriptor"
                                 : "that method is not static, so the new one must take the receiver first");
    }
    if (to_.isInterface && edited_.file().majorVersion < version::kJava8) {
      throw Error("a call of an interface's static method needs class file version 52");
    }
    return edited_.pool().member(to_.isInterface ? Tag::InterfaceMethodref : Tag::Methodref, to_.owner, to_.name,
                                 to_.descriptor);
  }

  void redirectInstructions(RawAttribute& attribute) {
    const RawCode raw(edited_.file().read(attribute.body, "Code"), pool());
    const ByteSpan bytecode = raw.code.bytecode;
    ByteWriter body;
    for (const std::size_t offset : raw.instructions) {
      const Opcode opcode{bytecode[offset]};
      if (!isBetween(opcode, Opcode::Invokevirtual, Opcode::Invokeinterface)) continue;
      if (!isRedirected(readU2(&bytecode[offset + 1]), opcode == Opcode::Invokespecial)) continue;
      ByteWriter call;
      call.u1(static_cast<std::uint8_t>(Opcode::Invokestatic)).u2(target(opcode == Opcode::Invokestatic));
      call.bytes().resize(instructionLength(bytecode, offset), static_cast<std::uint8_t>(Opcode::Nop));
      if (body.size() == 0) body.append(attribute.body);
      std::ranges::copy(call.span(), body.bytes().begin() + (&bytecode[offset] - attribute.body.data()));
    }
    if (body.size() != 0) newBodies_.emplace_back(&attribute, edited_.keep(std::move(body)));
  }

  void redirectHandles() {
    std::set<std::uint16_t> handles;
    for (std::uint16_t index = 1; index < pool().size(); ++index) {
      if (pool().tag(index) != Tag::MethodHandle) continue;
      const auto [kind, member] = pool().methodHandle(index);
      if (!isRedirected(member, kind == ReferenceKind::InvokeSpecial)) continue;
      const std::uint16_t called = target(kind == ReferenceKind::InvokeStatic);
      newConstants_.emplace_back(index,
                                 ByteWriter().u1(static_cast<std::uint8_t>(ReferenceKind::InvokeStatic)).u2(called));
      handles.insert(index);
    }
    if (handles.empty()) return;
    const std::set<std::size_t> factories = lambdaFactoriesOf(handles);
    if (!receiver_.empty()) retypeBoundReceivers(factories);
  }

  /// The indexes of the bootstrap methods that make a lambda of one of `handles`.
  std::set<std::size_t> lambdaFactoriesOf(const std::set<std::uint16_t>& handles) const {
    std::set<std::size_t> factories;
    const RawAttribute* table = edited_.findAttribute(edited_.file().attributes, "BootstrapMethods");
    if (table == nullptr) return factories;
    Cursor in = edited_.file().read(table->body, "BootstrapMethods");
    for (std::size_t index = 0, count = in.u2(); index < count; ++index) {
      const MemberRef factory = pool().member(pool().methodHandle(in.u2()).memberIndex);
      const ByteSpan arguments = in.take(std::size_t{in.u2()} * 2);
      if (pool().className(factory.classIndex) == "java/lang/invoke/LambdaMetafactory" && arguments.size() >= 4 &&
          handles.contains(readU2(&arguments[2]))) {
        if (factory.name == "altMetafactory") refuseSerializable(arguments);
        factories.insert(index);
      }
    }
    return factories;
  }

  /// The class's $deserializeLambda$ knows a method reference by its method, and would reject the new one.
  void refuseSerializable(ByteSpan factoryArguments) const {
    constexpr std::size_t kFlagsAt = 6;
    constexpr std::uint32_t kSerializable = 1;
    if (factoryArguments.size() <= kFlagsAt) return;
    const std::uint16_t flags = readU2(&factoryArguments[kFlagsAt]);
    if (pool().tag(flags) != Tag::Integer || (pool().bits32(flags) & kSerializable) == 0) return;
    if (edited_.findMember("$deserializeLambda$", "(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;") == nullptr)
      return;
    throw Error(
        "a serializable method reference names it, and could no longer be deserialized; "
        "to accept that, remove the method $deserializeLambda$ first");
  }

  /// In `list::add`, the captured receiver may be of a subclass. The argument of a static method must match exactly.
  void retypeBoundReceivers(const std::set<std::size_t>& factories) {
    for (std::uint16_t index = 1; index < pool().size(); ++index) {
      if (pool().tag(index) != Tag::InvokeDynamic || !factories.contains(pool().first(index))) continue;
      const DynamicRef site = pool().dynamic(index);
      const std::string_view captured = *parameterTypes(site.descriptor).begin();
      if (captured.empty()) continue;
      const std::string name(site.name);
      const std::string descriptor = concat('(', receiver_, site.descriptor.substr(1 + captured.size()));
      newConstants_.emplace_back(index,
                                 ByteWriter().u2(site.bootstrapIndex).u2(edited_.pool().nameAndType(name, descriptor)));
    }
  }

  EditedClass& edited_;
  const NamedMethod from_;
  const NamedMethod to_;
  std::string_view receiver_;  // empty if `from_` is static
  std::vector<std::pair<RawAttribute*, ByteSpan>> newBodies_;
  std::vector<std::pair<std::uint16_t, ByteWriter>> newConstants_;
};

}  // namespace

void redirectCalls(EditedClass& edited, const MemberReference& from, const MemberReference& to) {
  Redirection(edited, from, to).run();
}

}  // namespace classload::vm
