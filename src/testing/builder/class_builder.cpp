#include <classload/errors.hpp>
#include <classload/testing/class_builder.hpp>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "classfile/assembler/assembler.hpp"
#include "classfile/assembler/frames.hpp"
#include "classfile/class_writer.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::testing {
namespace {

namespace acc = vm::acc;

constexpr std::uint16_t kFirstVersionWithFrames = 50;
constexpr std::uint16_t kDefaultVersion = 52;
constexpr std::uint16_t kFirstVersionWithNests = 55;
constexpr std::uint16_t kFirstVersionWithSealing = 61;

std::string descriptorOf(const ClassBuilder::Value& value) {
  constexpr std::array kDescriptors{"Z", "I", "J", "F", "D", "Ljava/lang/String;"};
  return kDescriptors.at(value.index());
}

}  // namespace

class ClassBuilder::Writer {
 public:
  explicit Writer(const ClassBuilder& from)
      : from_(from),
        name_(vm::internalName(from.name_)),
        major_(from.major_.value_or(versionNeeded())),
        out_(name_, vm::internalName(from.superclass_), isInterface() ? from.flags_ : from.flags_ | acc::kSuper, major_,
             from.minor_) {}

  Bytes write() {
    for (const std::string& name : from_.interfaces_) out_.addInterface(vm::internalName(name));
    for (const Member& field : from_.fields_) {
      out_.addField(field.flags, vm::utf8ToModified(field.name), vm::internalName(field.descriptor),
                    field.value ? vm::poolValue(out_.pool(), *field.value) : 0);
    }
    for (const Member& method : from_.methods_) writeMethod(method, {method});
    writeDefaultConstructor();
    writeInitializer();
    writeAttributes();
    return out_.finish();
  }

 private:
  bool isInterface() const { return (from_.flags_ & acc::kInterface) != 0; }

  std::uint16_t versionNeeded() const {
    if (!from_.permitted_.empty()) return kFirstVersionWithSealing;
    return from_.nestHost_.empty() && from_.nestMembers_.empty() ? kDefaultVersion : kFirstVersionWithNests;
  }

  void writeMethod(const Member& method, const std::vector<Member>& steps) try {
    const std::string name = vm::utf8ToModified(method.name);
    const std::string descriptor = vm::internalName(method.descriptor);
    vm::CodeWriter& code = out_.addMethod(method.flags, name, descriptor);
    vm::Assembler assembler(code, out_.pool());
    for (const Member& step : steps) {
      if (step.value) writeUseOfValue(code, step, *step.value);
      assembler.assemble(step.code);
    }
    assembler.checkLabels();
    if (major_ < kFirstVersionWithFrames || assembler.hasOwnFrames()) return;
    const vm::MethodShape shape{name_, name, descriptor, (method.flags & acc::kStatic) != 0};
    const vm::ByteWriter frames = vm::stackMapTable(shape, code.resolve(), out_.pool());
    if (frames.size() != 0) code.attributes().add(out_.pool().utf8("StackMapTable"), frames.span());
  } catch (const Error& error) {
    throw Error(vm::concat("in ", from_.name_, '.', method.name, method.descriptor, ": ", error.what()));
  }

  // A method returns its value, and a field is set to it.
  void writeUseOfValue(vm::CodeWriter& code, const Member& member, const Value& value) {
    code.pushConstant(vm::poolValue(out_.pool(), value));
    if (member.descriptor.starts_with('(')) {
      code.returnValue(descriptorOf(value)[0]);
    } else {
      code.field(vm::Opcode::Putstatic, name_, vm::utf8ToModified(member.name), member.descriptor);
    }
  }

  void writeDefaultConstructor() {
    const auto isConstructor = [](const Member& method) { return method.name == "<init>"; };
    if (isInterface() || std::any_of(from_.methods_.begin(), from_.methods_.end(), isConstructor)) return;
    vm::CodeWriter& code = out_.addMethod(acc::kPublic, "<init>", "()V");
    if (!from_.superclass_.empty()) {
      code.load('L', 0).invoke(vm::Opcode::Invokespecial, vm::internalName(from_.superclass_), "<init>", "()V");
    }
    code.returnValue('V');
  }

  void writeInitializer() {
    if (from_.initializerSteps_.empty()) return;
    std::vector<Member> steps = from_.initializerSteps_;
    steps.push_back({.code = "return"});
    writeMethod({"<clinit>", "()V", acc::kStatic}, steps);
  }

  void writeAttributes() {
    if (!from_.nestHost_.empty()) {
      out_.addAttribute("NestHost",
                        vm::ByteWriter().u2(out_.pool().className(vm::internalName(from_.nestHost_))).span());
    }
    writeClassList("NestMembers", from_.nestMembers_);
    writeClassList("PermittedSubclasses", from_.permitted_);
    for (const auto& [name, body] : from_.attributes_) out_.addAttribute(vm::utf8ToModified(name), body.span());
  }

  void writeClassList(std::string_view attribute, const std::vector<std::string>& names) {
    if (names.empty()) return;
    vm::ByteWriter body;
    body.count(names.size(), attribute);
    for (const std::string& name : names) body.u2(out_.pool().className(vm::internalName(name)));
    out_.addAttribute(attribute, body.span());
  }

  const ClassBuilder& from_;
  std::string name_;
  std::uint16_t major_;
  vm::ClassWriter out_;
};

ClassBuilder ClassBuilder::makeInterface(std::string name) {
  return ClassBuilder(std::move(name)).flags(acc::kPublic | acc::kInterface | acc::kAbstract);
}

ClassBuilder& ClassBuilder::extends(std::string superclass) {
  superclass_ = std::move(superclass);
  return *this;
}

ClassBuilder& ClassBuilder::implements(std::string superinterface) {
  interfaces_.push_back(std::move(superinterface));
  return *this;
}

ClassBuilder& ClassBuilder::flags(unsigned accessFlags) {
  flags_ = accessFlags;
  return *this;
}

ClassBuilder& ClassBuilder::version(std::uint16_t major, std::uint16_t minor) {
  major_ = major;
  minor_ = minor;
  return *this;
}

ClassBuilder& ClassBuilder::permits(std::string subclass) {
  permitted_.push_back(std::move(subclass));
  return *this;
}

ClassBuilder& ClassBuilder::nestHost(std::string host) {
  nestHost_ = std::move(host);
  return *this;
}

ClassBuilder& ClassBuilder::nestMember(std::string member) {
  nestMembers_.push_back(std::move(member));
  return *this;
}

ClassBuilder& ClassBuilder::attribute(std::string name, Bytes body) {
  attributes_.emplace_back(std::move(name), std::move(body));
  return *this;
}

ClassBuilder& ClassBuilder::field(std::string name, std::string descriptor, unsigned accessFlags) {
  fields_.push_back({std::move(name), std::move(descriptor), accessFlags});
  return *this;
}

ClassBuilder& ClassBuilder::staticField(std::string name, Value initial) {
  const unsigned finalInInterface = (flags_ & acc::kInterface) != 0 ? acc::kFinal : 0;
  field(name, descriptorOf(initial), acc::kPublic | acc::kStatic | finalInInterface);
  initializerSteps_.push_back({std::move(name), descriptorOf(initial), 0, "", std::move(initial)});
  return *this;
}

ClassBuilder& ClassBuilder::constant(std::string name, Value value) {
  fields_.push_back(
      {std::move(name), descriptorOf(value), acc::kPublic | acc::kStatic | acc::kFinal, "", std::move(value)});
  return *this;
}

ClassBuilder& ClassBuilder::initializer(std::string code) {
  initializerSteps_.push_back({.code = std::move(code)});
  return *this;
}

ClassBuilder& ClassBuilder::method(std::string name, std::string descriptor, std::string code, unsigned accessFlags) {
  methods_.push_back({std::move(name), std::move(descriptor), accessFlags, std::move(code)});
  return *this;
}

ClassBuilder& ClassBuilder::staticMethod(std::string name, std::string descriptor, std::string code) {
  return method(std::move(name), std::move(descriptor), std::move(code), acc::kPublic | acc::kStatic);
}

ClassBuilder& ClassBuilder::abstractMethod(std::string name, std::string descriptor) {
  return method(std::move(name), std::move(descriptor), "", acc::kPublic | acc::kAbstract);
}

ClassBuilder& ClassBuilder::methodReturning(std::string name, Value value, unsigned accessFlags) {
  methods_.push_back({std::move(name), "()" + descriptorOf(value), accessFlags, "", std::move(value)});
  return *this;
}

Bytes ClassBuilder::build() const { return Writer(*this).write(); }

}  // namespace classload::testing
