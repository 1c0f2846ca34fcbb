#include "classfile/view/text_uses.hpp"

#include <algorithm>

#include "classfile/annotations.hpp"
#include "classfile/attributes.hpp"
#include "classfile/constant_pool.hpp"

namespace classload::vm {
namespace {

class TextUseFinder {
 public:
  explicit TextUseFinder(const RawClass& file) : file_(file), pool_(file.pool()) {}

  TextUses run() {
    for (std::size_t index = 1; index < pool_.size(); ++index) constant(index);
    Cursor in(file_.bytes.span());
    in.take(file_.poolEnd + 6);
    in.take(std::size_t{in.u2()} * 2);
    members(in, Holder::Field);
    members(in, Holder::Method);
    attributes(in, Holder::Class);
    return std::move(found_);
  }

 private:
  enum class Holder : std::uint8_t { Class, Field, Method, Code, RecordComponent };

  void text(Cursor& in, TextRole role) {
    const std::uint32_t offset = in.offset();
    found_.uses.push_back({offset, readIndex(in, pool_, Tag::Utf8, "a name or a type"), role});
  }

  void optionalName(Cursor& in) {
    if (Cursor(in).u2() != 0) return text(in, TextRole::Other);
    in.u2();
  }

  void nameAndType(Cursor& in, TextRole typeRole = TextRole::Descriptor) {
    text(in, TextRole::Other);
    text(in, typeRole);
  }

  void constant(std::size_t index) {
    Cursor in(file_.bytes.span());
    in.take(pool_.offsetOf(index) + 1);
    switch (pool_.tag(index)) {
      case Tag::Class: return text(in, TextRole::ClassName);
      case Tag::String: return text(in, TextRole::String);
      case Tag::MethodType: return text(in, TextRole::Descriptor);
      case Tag::Package: return text(in, TextRole::PackageName);
      case Tag::Module: return text(in, TextRole::Other);
      case Tag::NameAndType: return nameAndType(in);
      default: return;
    }
  }

  void members(Cursor& in, Holder holder) {
    for (unsigned count = in.u2(); count > 0; --count) {
      if (holder != Holder::RecordComponent) in.u2();  // the flags
      nameAndType(in);
      attributes(in, holder);
    }
  }

  void attributes(Cursor& in, Holder holder) {
    for (unsigned count = in.u2(); count > 0; --count) {
      text(in, TextRole::Other);
      const std::string_view name = pool_.utf8(found_.uses.back().index);
      Cursor body = in.attributeBody(name);
      const Attribute attribute = attributeNamed(name);
      if (attribute == Attribute::Code && holder == Holder::Method) {
        body.take(4);
        body.take(body.u4());
        body.take(std::size_t{body.u2()} * 8);
        attributes(body, Holder::Code);
      } else if (attribute == Attribute::Record && holder == Holder::Class) {
        members(body, Holder::RecordComponent);
      } else {
        plainAttribute(attribute, body);
      }
    }
  }

  void plainAttribute(Attribute attribute, Cursor& in) {
    switch (attribute) {
      case Attribute::Signature: return text(in, TextRole::Signature);
      case Attribute::SourceFile: return text(in, TextRole::Other);
      case Attribute::LocalVariableTable: return variables(in, TextRole::Descriptor);
      case Attribute::LocalVariableTypeTable: return variables(in, TextRole::Signature);
      case Attribute::InnerClasses: return namedRows(in, in.u2(), 4);
      case Attribute::MethodParameters: return namedRows(in, in.u1(), 0);
      case Attribute::AnnotationDefault: return value(in, 1);
      case Attribute::VisibleAnnotations:
      case Attribute::InvisibleAnnotations: return annotations(in);
      case Attribute::VisibleParameterAnnotations:
      case Attribute::InvisibleParameterAnnotations:
        for (unsigned count = in.u1(); count > 0; --count) annotations(in);
        return;
      case Attribute::VisibleTypeAnnotations:
      case Attribute::InvisibleTypeAnnotations:
        for (unsigned count = in.u2(); count > 0; --count) {
          skipTypeTarget(in);
          annotation(in, 1);
        }
        return;
      case Attribute::Unknown: found_.isComplete = found_.isComplete && in.left() == 0; return;
      default: return;  // the rest reach text only through other constants
    }
  }

  void variables(Cursor& in, TextRole typeRole) {
    for (unsigned count = in.u2(); count > 0; --count) {
      in.take(4);
      nameAndType(in, typeRole);
      in.u2();
    }
  }

  /// Rows that end with an optional name and flags.
  void namedRows(Cursor& in, unsigned count, std::size_t bytesBeforeName) {
    for (; count > 0; --count) {
      in.take(bytesBeforeName);
      optionalName(in);
      in.u2();
    }
  }

  void annotations(Cursor& in) {
    for (unsigned count = in.u2(); count > 0; --count) annotation(in, 1);
  }

  void annotation(Cursor& in, std::size_t depth) {
    text(in, TextRole::Descriptor);
    for (unsigned count = in.u2(); count > 0; --count) {
      text(in, TextRole::Other);
      value(in, depth);
    }
  }

  void value(Cursor& in, std::size_t depth) {
    checkValueDepth(in, depth);
    const auto tag = static_cast<char>(in.u1());
    switch (tag) {
      case 's': return text(in, TextRole::String);
      case 'c': return text(in, TextRole::Descriptor);
      case '@': return annotation(in, depth + 1);
      case 'e': text(in, TextRole::Descriptor); return text(in, TextRole::Other);
      case '[':
        for (unsigned count = in.u2(); count > 0; --count) value(in, depth + 1);
        return;
      default:
        if (std::string_view("BCDFIJSZ").find(tag) == std::string_view::npos) {
          faultAt(in.offset() - 1, "Unknown kind of annotation value");
        }
        in.u2();
    }
  }

  const RawClass& file_;
  ConstantPool pool_;
  TextUses found_;
};

}  // namespace

TextUses findTextUses(const RawClass& file) { return TextUseFinder(file).run(); }

std::vector<std::string_view> classNamesIn(std::string_view text, TextRole role) {
  if (role == TextRole::ClassName && !text.starts_with('[')) return {text};
  const bool isSignature = role == TextRole::Signature;
  std::vector<std::string_view> names;
  std::size_t at = 0;
  const auto takeUntil = [&](std::string_view stops) {
    const std::string_view taken = text.substr(at, text.find_first_of(stops, at) - at);
    at += taken.size();
    return taken;
  };
  // JVMS 4.7.9.1. The names of type variables and of inner classes are skipped, since they may contain an 'L'.
  bool isInTypeParameters = isSignature && text.starts_with('<');
  int depth = 0;
  while (at < text.size()) {
    const char letter = text[at++];
    if (letter == 'L') {
      const std::string_view name = takeUntil(isSignature ? "<;." : ";");
      if (!name.empty() && at < text.size()) names.push_back(name);
    } else if (letter == 'T' || letter == '.') {
      takeUntil("<;.");
    } else if (letter == '<' || letter == '>') {
      depth += letter == '<' ? 1 : -1;
    }
    isInTypeParameters = isInTypeParameters && depth > 0;
    if (isInTypeParameters && depth == 1 && (at == 1 || letter == ';')) takeUntil(":>");
  }
  return names;
}

}  // namespace classload::vm
