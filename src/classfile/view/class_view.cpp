#include <classload/class_view.hpp>

#include <set>
#include <tuple>

#include "classfile/constant_pool.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/module_info.hpp"
#include "classfile/opcodes.hpp"
#include "classfile/view/annotation_reader.hpp"
#include "classfile/view/text_uses.hpp"

namespace classload::vm {
namespace {

/// Decodes the simple attributes of one table. Each function throws FormatFault.
class AttributeView {
 public:
  AttributeView(const RawClass& file, const RawAttributes& attributes)
      : file_(file), pool_(file.pool()), attributes_(attributes) {}

  std::optional<Cursor> find(std::string_view name) const {
    const RawAttribute* found = findAttribute(attributes_, pool_, name);
    if (found == nullptr) return std::nullopt;
    return file_.read(found->body, name);
  }

  std::string text(std::string_view name) const {
    std::optional<Cursor> in = find(name);
    return in ? modifiedToUtf8(pool_.utf8(readIndex(*in, pool_, Tag::Utf8, name))) : "";
  }

  std::string className(std::string_view name) const {
    std::optional<Cursor> in = find(name);
    return in ? readClass(*in, name) : "";
  }

  std::vector<std::string> classNames(std::string_view name) const {
    std::optional<Cursor> in = find(name);
    std::vector<std::string> names;
    for (unsigned count = in ? in->u2() : 0; count > 0; --count) names.push_back(readClass(*in, name));
    return names;
  }

  std::vector<std::string> parameterNames() const {
    std::optional<Cursor> in = find("MethodParameters");
    std::vector<std::string> names;
    for (unsigned count = in ? in->u1() : 0; count > 0; --count) {
      const std::uint16_t name = readOptionalIndex(*in, pool_, Tag::Utf8, "a parameter's name");
      names.push_back(name == 0 ? "" : modifiedToUtf8(pool_.utf8(name)));
      in->u2();
    }
    return names;
  }

  std::optional<AnnotationValue> constant(char type) const {
    std::optional<Cursor> in = find("ConstantValue");
    if (!in) return std::nullopt;
    if (type != 'L') return readPrimitiveConstant(*in, pool_, type);
    return AnnotationValue{modifiedToUtf8(pool_.string(readIndex(*in, pool_, Tag::String, "a constant value")))};
  }

  std::string outerClass() const {
    std::optional<Cursor> in = find("InnerClasses");
    for (unsigned count = in ? in->u2() : 0; count > 0; --count) {
      const std::uint16_t inner = readIndex(*in, pool_, Tag::Class, "an inner class");
      const std::uint16_t outer = readOptionalIndex(*in, pool_, Tag::Class, "an outer class");
      if (outer != 0 && pool_.className(inner) == file_.name()) return binaryName(pool_.className(outer));
      in->take(4);
    }
    return className("EnclosingMethod");
  }

 private:
  std::string readClass(Cursor& in, std::string_view role) const {
    return binaryName(pool_.className(readIndex(in, pool_, Tag::Class, role)));
  }

  const RawClass& file_;
  ConstantPool pool_;
  const RawAttributes& attributes_;
};

ClassView::Member describeMember(const RawClass& file, const RawMember& member) {
  return {modifiedToUtf8(file.pool().utf8(member.name)), modifiedToUtf8(file.pool().utf8(member.descriptor)),
          member.flags, AttributeView(file, member.attributes).text("Signature"),
          annotationsIn(file, member.attributes)};
}

template <class Names>
std::vector<std::string> binaryNames(const Names& internalNames) {
  std::vector<std::string> names;
  names.reserve(internalNames.size());
  for (const std::string_view name : internalNames) names.push_back(binaryName(name));
  return names;
}

std::vector<ClassView::Module::Package> describePackages(const std::vector<ModuleExports>& entries) {
  std::vector<ClassView::Module::Package> packages;
  packages.reserve(entries.size());
  for (const ModuleExports& entry : entries)
    packages.push_back({binaryName(entry.package), binaryNames(entry.targets)});
  return packages;
}

/// The indexes of the constants that instructions and method handles use as members.
std::set<std::uint16_t> usedMembers(const RawClass& file) {
  const ConstantPool pool = file.pool();
  std::set<std::uint16_t> used;
  for (std::size_t index = 1; index < pool.size(); ++index) {
    if (pool.tag(index) == Tag::MethodHandle) used.insert(pool.methodHandle(index).memberIndex);
  }
  for (const RawMember& method : file.methods) {
    const std::optional<Cursor> body = AttributeView(file, method.attributes).find("Code");
    if (!body) continue;
    const RawCode raw(*body, pool);
    for (const std::size_t offset : raw.instructions) {
      const std::uint8_t* instruction = &raw.code.bytecode[offset];
      if (!isBetween(Opcode{*instruction}, Opcode::Getstatic, Opcode::Invokeinterface)) continue;
      const std::uint16_t index = readU2(instruction + 1);
      if (pool.tag(index) < Tag::Fieldref || pool.tag(index) > Tag::InterfaceMethodref) {
        faultAt(raw.bytecodeAt + offset, "An instruction names constant ", index, ", which is no field or method");
      }
      used.insert(index);
    }
  }
  return used;
}

}  // namespace
}  // namespace classload::vm

namespace classload {

const AnnotationValue* Annotation::find(std::string_view name) const noexcept {
  for (const Element& element : elements) {
    if (element.name == name) return &element.value;
  }
  return nullptr;
}

ClassView::ClassView(Bytes classFile) : file_(std::make_shared<vm::RawClass>(std::move(classFile))) {}

const Bytes& ClassView::bytes() const noexcept { return file_->bytes; }
unsigned ClassView::majorVersion() const noexcept { return file_->majorVersion; }
unsigned ClassView::minorVersion() const noexcept { return file_->minorVersion; }
std::string ClassView::name() const { return vm::binaryName(file_->name()); }
unsigned ClassView::flags() const noexcept { return file_->flags; }

std::string ClassView::superclass() const {
  return file_->superClass == 0 ? "" : vm::binaryName(file_->pool().className(file_->superClass));
}

std::vector<std::string> ClassView::interfaces() const {
  std::vector<std::string> names;
  for (const std::uint16_t index : file_->interfaces) names.push_back(vm::binaryName(file_->pool().className(index)));
  return names;
}

std::string ClassView::signature() const {
  return file_->reportingFaults([&] { return vm::AttributeView(*file_, file_->attributes).text("Signature"); });
}

std::string ClassView::sourceFile() const {
  return file_->reportingFaults([&] { return vm::AttributeView(*file_, file_->attributes).text("SourceFile"); });
}

std::string ClassView::enclosingClass() const {
  return file_->reportingFaults([&] { return vm::AttributeView(*file_, file_->attributes).outerClass(); });
}

std::vector<std::string> ClassView::permittedSubclasses() const {
  return file_->reportingFaults(
      [&] { return vm::AttributeView(*file_, file_->attributes).classNames("PermittedSubclasses"); });
}

std::vector<Annotation> ClassView::annotations() const {
  return file_->reportingFaults([&] { return vm::annotationsIn(*file_, file_->attributes); });
}

std::vector<ClassView::Field> ClassView::fields() const {
  return file_->reportingFaults([&] {
    std::vector<Field> described;
    for (const vm::RawMember& raw : file_->fields) {
      Field& field = described.emplace_back(Field{vm::describeMember(*file_, raw)});
      if ((raw.flags & access_flag::kStatic) == 0) continue;
      field.constant = vm::AttributeView(*file_, raw.attributes).constant(field.descriptor[0]);
    }
    return described;
  });
}

std::vector<ClassView::Method> ClassView::methods() const {
  return file_->reportingFaults([&] {
    std::vector<Method> described;
    for (const vm::RawMember& raw : file_->methods) {
      const vm::AttributeView attributes(*file_, raw.attributes);
      described.push_back({vm::describeMember(*file_, raw), attributes.find("Code").has_value(),
                           attributes.classNames("Exceptions"), attributes.parameterNames(),
                           vm::parameterAnnotationsIn(*file_, raw.attributes),
                           vm::annotationDefaultIn(*file_, raw.attributes)});
    }
    return described;
  });
}

std::optional<std::vector<ClassView::Member>> ClassView::recordComponents() const {
  return file_->reportingFaults([&]() -> std::optional<std::vector<Member>> {
    const std::optional<std::vector<vm::RawMember>> components = vm::recordComponentsOf(*file_);
    if (!components) return std::nullopt;
    std::vector<Member> described;
    for (const vm::RawMember& raw : *components) described.push_back(vm::describeMember(*file_, raw));
    return described;
  });
}

std::optional<ClassView::Module> ClassView::module() const {
  if (!file_->isModule()) return std::nullopt;
  const vm::ModuleInfo info(file_->bytes);
  Module declared{.name = vm::modifiedToUtf8(info.name()),
                  .version = vm::modifiedToUtf8(info.version()),
                  .isOpen = info.isOpen(),
                  .exports = vm::describePackages(info.exports()),
                  .opens = vm::describePackages(info.opens()),
                  .uses = vm::binaryNames(info.uses()),
                  .packages = vm::binaryNames(info.packages()),
                  .mainClass = vm::binaryName(info.mainClass())};
  for (const vm::ModuleRequires& entry : info.requiredModules()) {
    declared.requiredModules.push_back({vm::modifiedToUtf8(entry.module), entry.isTransitive, entry.isStatic,
                                        vm::modifiedToUtf8(entry.compiledVersion)});
  }
  for (const vm::ModuleProvides& entry : info.provides()) {
    declared.provides.push_back({vm::binaryName(entry.service), vm::binaryNames(entry.providers)});
  }
  return declared;
}

std::vector<std::string> ClassView::referencedClasses() const {
  std::set<std::pair<std::uint16_t, vm::TextRole>> texts;
  for (const vm::TextUse& use : file_->reportingFaults([&] { return vm::findTextUses(*file_); }).uses) {
    if (use.role <= vm::TextRole::Signature) texts.emplace(use.index, use.role);
  }
  std::set<std::string> names;
  for (const auto& [index, role] : texts) {
    for (const std::string_view found : vm::classNamesIn(file_->pool().utf8(index), role)) {
      if (found != file_->name()) names.insert(vm::binaryName(found));
    }
  }
  return {names.begin(), names.end()};
}

std::vector<MemberReference> ClassView::referencedMembers() const {
  const vm::ConstantPool pool = file_->pool();
  std::set<std::tuple<std::string, std::string, std::string, bool>> sorted;
  for (const std::uint16_t index : file_->reportingFaults([&] { return vm::usedMembers(*file_); })) {
    const vm::MemberRef member = pool.member(index);
    sorted.emplace(vm::binaryName(pool.className(member.classIndex)), vm::modifiedToUtf8(member.name),
                   vm::modifiedToUtf8(member.descriptor), pool.tag(index) == vm::Tag::InterfaceMethodref);
  }
  std::vector<MemberReference> members;
  members.reserve(sorted.size());
  for (const auto& [className, memberName, descriptor, isInterface] : sorted) {
    members.push_back({className, memberName, descriptor, isInterface});
  }
  return members;
}

}  // namespace classload
