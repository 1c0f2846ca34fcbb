#include "generated/program.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/assembler/assembler.hpp"
#include "classfile/class_writer.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::test {
namespace {

void writeCode(const GeneratedMethod& method, vm::CodeWriter& code, vm::ConstantPoolWriter& pool) {
  vm::Assembler assembler(code, pool);
  vm::ByteWriter rows;
  for (std::size_t line = 0; line < method.lines.size(); ++line) {
    const std::size_t start = code.size();
    assembler.assemble(method.lines[line]);
    if (code.size() != start) rows.u2(start).u2(line);
  }
  assembler.checkLabels();
  vm::ByteWriter table;
  table.u2(rows.size() / 4).append(rows.span());
  code.attributes().add(pool.utf8("LineNumberTable"), table.span());
}

std::string listingOf(const GeneratedClass& type, const GeneratedMethod& method, std::size_t from, std::size_t to) {
  std::string text = vm::concat(type.name, '.', method.name, ' ', method.descriptor, '\n');
  for (std::size_t line = from; line < to; ++line) text += vm::concat("  ", line, '\t', method.lines[line], '\n');
  return text;
}

}  // namespace

Bytes GeneratedClass::build() const {
  constexpr std::uint16_t kJava5 = 49;
  const bool isInterface = (flags & vm::acc::kInterface) != 0;
  vm::ClassWriter out(vm::internalName(name), vm::internalName(superclass),
                      isInterface ? flags : flags | vm::acc::kSuper, kJava5);
  for (const std::string& each : interfaces) out.addInterface(vm::internalName(each));
  for (const GeneratedField& field : fields) out.addField(field.flags, field.name, field.descriptor);
  for (const GeneratedMethod& method : methods) {
    vm::CodeWriter& code = out.addMethod(method.flags, method.name, method.descriptor);
    if (!method.lines.empty()) writeCode(method, code, out.pool());
  }
  return out.finish();
}

std::string Program::listing() const {
  std::string text;
  for (const GeneratedClass& type : classes) {
    text += vm::concat("class ", type.name, " extends ", type.superclass, '\n');
    for (const GeneratedMethod& method : type.methods) text += listingOf(type, method, 0, method.lines.size());
  }
  return text;
}

std::string Program::listingBefore(long site) const {
  constexpr std::size_t kShown = 30;
  const std::string mark = vm::concat("sipush ", site, " // site");
  for (const GeneratedClass& type : classes) {
    for (const GeneratedMethod& method : type.methods) {
      const auto line = static_cast<std::size_t>(std::ranges::find(method.lines, mark) - method.lines.begin());
      if (line != method.lines.size()) return listingOf(type, method, line - std::min(line, kShown), line + 2);
    }
  }
  return "";
}

}  // namespace classload::test
