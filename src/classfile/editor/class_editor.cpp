#include <classload/class_editor.hpp>
#include <classload/errors.hpp>

#include "base/function_ref.hpp"
#include "classfile/editor/declarations.hpp"
#include "classfile/editor/insertion.hpp"
#include "classfile/editor/redirection.hpp"
#include "classfile/editor/relocator.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload {
namespace {

/// Makes an edit, or else takes back the constants that it has added, and says in the error what was asked for.
void edit(vm::EditedClass& edited, std::string_view action, vm::FunctionRef<void()> work) {
  const std::size_t constants = edited.pool().view().size();
  try {
    edited.file().reportingFaults(work);
  } catch (const ClassFormatError&) {
    edited.pool().truncate(constants);
    throw;
  } catch (const Error& error) {
    edited.pool().truncate(constants);
    throw Error(vm::concat("editing ", vm::binaryName(edited.file().name()), ": cannot ", action, ": ", error.what()));
  }
}

void editMember(vm::EditedClass& edited, std::string_view verb, std::string_view name, std::string_view descriptor,
                vm::FunctionRef<void(std::string_view name, std::string_view descriptor)> work) {
  edit(edited, vm::concat(verb, ' ', name, descriptor.starts_with('(') ? "" : " ", descriptor),
       [&] { work(vm::utf8ToModified(name), vm::internalName(descriptor)); });
}

}  // namespace

ClassEditor::ClassEditor(Bytes classFile) : class_(std::make_unique<vm::EditedClass>(std::move(classFile))) {}

ClassEditor::~ClassEditor() = default;

Bytes ClassEditor::bytes() const { return class_->write(); }

ClassView ClassEditor::view() const { return ClassView(bytes()); }

ClassEditor& ClassEditor::relocate(const Relocation& relocation) {
  const vm::Relocator relocator(relocation, vm::Relocator::Encoding::ModifiedUtf8);
  Bytes relocated;
  edit(*class_, "relocate", [&] { relocated = relocator.classFile(vm::RawClass(bytes())); });
  class_ = std::make_unique<vm::EditedClass>(std::move(relocated));
  return *this;
}

ClassEditor& ClassEditor::setFlags(unsigned flags) {
  edit(*class_, "set its flags", [&] { vm::setClassFlags(*class_, flags); });
  return *this;
}

ClassEditor& ClassEditor::setFlags(std::string_view name, std::string_view descriptor, unsigned flags) {
  editMember(*class_, "set the flags of", name, descriptor,
             [&](std::string_view member, std::string_view type) { vm::setMemberFlags(*class_, member, type, flags); });
  return *this;
}

ClassEditor& ClassEditor::addInterface(std::string_view name) {
  edit(*class_, vm::concat("add the interface ", name), [&] { vm::addInterface(*class_, vm::internalName(name)); });
  return *this;
}

ClassEditor& ClassEditor::addField(std::string_view name, std::string_view descriptor, unsigned flags) {
  editMember(*class_, "add", name, descriptor,
             [&](std::string_view member, std::string_view type) { vm::addField(*class_, member, type, flags); });
  return *this;
}

ClassEditor& ClassEditor::addMethod(std::string_view name, std::string_view descriptor, std::string_view code,
                                    unsigned flags) {
  editMember(*class_, "add", name, descriptor, [&](std::string_view member, std::string_view type) {
    vm::addMethod(*class_, member, type, code, flags);
  });
  return *this;
}

ClassEditor& ClassEditor::removeMember(std::string_view name, std::string_view descriptor) {
  editMember(*class_, "remove", name, descriptor,
             [&](std::string_view member, std::string_view type) { vm::removeMember(*class_, member, type); });
  return *this;
}

ClassEditor& ClassEditor::redirectCalls(const MemberReference& from, const MemberReference& to) {
  edit(*class_, vm::concat("redirect calls of ", from.className, '.', from.name, from.descriptor),
       [&] { vm::redirectCalls(*class_, from, to); });
  return *this;
}

ClassEditor& ClassEditor::insert(std::string_view name, std::string_view descriptor, const Insertion& insertion) {
  editMember(*class_, "insert code in", name, descriptor, [&](std::string_view member, std::string_view type) {
    vm::RawMember& method = vm::existingMember(*class_, member, type);
    vm::RawAttribute* code = type.starts_with('(') ? class_->findAttribute(method.attributes, "Code") : nullptr;
    if (code == nullptr) throw Error("it has no code");
    if (insertion.atEntry.empty() && insertion.atReturn.empty() && insertion.atException.empty()) return;
    const vm::MethodShape shape = vm::shapeOf(*class_, member, type, method.flags);
    code->body = class_->keep(vm::codeWithInsertion(*class_, shape, code->body, insertion));
  });
  return *this;
}

ClassEditor& ClassEditor::insertAtEntry(std::string_view name, std::string_view descriptor, std::string_view code) {
  return insert(name, descriptor, {.atEntry = std::string(code)});
}

ClassEditor& ClassEditor::insertAtExits(std::string_view name, std::string_view descriptor, std::string_view code) {
  return insert(name, descriptor, {.atReturn = std::string(code), .atException = std::string(code)});
}

}  // namespace classload
