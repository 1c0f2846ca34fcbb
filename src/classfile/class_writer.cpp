#include "classfile/class_writer.hpp"

#include "classfile/names.hpp"

namespace classload::vm {

ClassWriter::ClassWriter(std::string_view name, std::string_view superclass, unsigned flags, std::uint16_t majorVersion,
                         std::uint16_t minorVersion) {
  version_.u4(0xCAFEBABE).u2(minorVersion).u2(majorVersion);
  head_.u2(flags).u2(pool_.className(name)).u2(superclass.empty() ? 0 : pool_.className(superclass));
}

void ClassWriter::addInterface(std::string_view name) { interfaces_.u2(pool_.className(name)); }

ByteWriter ClassWriter::memberHead(unsigned flags, std::string_view name, std::string_view descriptor) {
  return ByteWriter().u2(flags).u2(pool_.utf8(name)).u2(pool_.utf8(descriptor));
}

void ClassWriter::addField(unsigned flags, std::string_view name, std::string_view descriptor,
                           std::uint16_t constantValue) {
  fields_.append(memberHead(flags, name, descriptor).span());
  AttributeTable attributes;
  if (constantValue != 0) attributes.add(pool_.utf8("ConstantValue"), ByteWriter().u2(constantValue).span());
  attributes.writeTo(fields_);
  ++fieldCount_;
}

CodeWriter& ClassWriter::addMethod(unsigned flags, std::string_view name, std::string_view descriptor) {
  const unsigned receiver = (flags & acc::kStatic) != 0 ? 0 : 1;
  const unsigned argumentSlots = receiver + checkMethodDescriptor(descriptor).value_or(0);
  methods_.push_back({memberHead(flags, name, descriptor), CodeWriter(pool_, argumentSlots)});
  return methods_.back().code;
}

void ClassWriter::addMethodAttribute(std::string_view name, ByteSpan body) {
  methods_.back().attributes.add(pool_.utf8(name), body);
}

void ClassWriter::addAttribute(std::string_view name, ByteSpan body) { attributes_.add(pool_.utf8(name), body); }

std::uint16_t ClassWriter::addBootstrapMethod(std::uint16_t methodHandle, std::span<const std::uint16_t> arguments) {
  bootstrapMethods_.u2(methodHandle).count(arguments.size(), "bootstrap arguments");
  for (const std::uint16_t argument : arguments) bootstrapMethods_.u2(argument);
  return static_cast<std::uint16_t>(bootstrapMethodCount_++);
}

Bytes ClassWriter::finish() {
  // What follows the pool in the file is written first, since the names of its attributes still add constants.
  ByteWriter body = head_;
  body.count(interfaces_.size() / 2, "interfaces").append(interfaces_.span());
  body.count(fieldCount_, "fields").append(fields_.span());
  body.count(methods_.size(), "methods");
  for (Method& method : methods_) {
    if (!method.code.empty()) {
      const ByteWriter code = method.code.finish();
      method.attributes.add(pool_.utf8("Code"), code.span());
    }
    method.attributes.writeTo(body.append(method.head.span()));
  }
  if (bootstrapMethodCount_ != 0) {
    addAttribute(
        "BootstrapMethods",
        ByteWriter().count(bootstrapMethodCount_, "bootstrap methods").append(bootstrapMethods_.span()).span());
  }
  attributes_.writeTo(body);

  ByteWriter file = version_;
  pool_.writeTo(file);
  return std::move(file.append(body.span()).bytes());
}

}  // namespace classload::vm
