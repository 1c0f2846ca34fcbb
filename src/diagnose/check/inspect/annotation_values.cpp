#include "diagnose/check/inspect/annotation_values.hpp"

#include <algorithm>

#include "classfile/annotations.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {
namespace {

std::string_view readText(Cursor& in, const ConstantPool& pool) {
  const std::uint16_t index = in.u2();
  if (pool.tag(index) != Tag::Utf8) faultAt(in.offset(), "An annotation lacks a text");
  return pool.utf8(index);
}

std::string_view readType(Cursor& in, const ConstantPool& pool) {
  const std::string_view descriptor = readText(in, pool);
  if (descriptor != "V" && !isValidFieldDescriptor(descriptor)) faultAt(in.offset(), "An annotation lacks a type");
  return descriptor;
}

/// Reflection passes over an annotation whose type is not, or no longer, one with the retention RUNTIME.
bool isRetained(const RuntimeClass& type) {
  if (!type.flags.has(acc::kAnnotation)) return false;
  const ClassFile& file = type.file.keepWhole();
  const std::optional<ByteSpan> body = file.attribute(file.attributesAt, "RuntimeVisibleAnnotations");
  if (!body) return false;
  Cursor in(*body);
  for (unsigned count = in.u2(); count > 0; --count) {
    Cursor annotation = in;
    if (readText(annotation, file.pool) == "Ljava/lang/annotation/Retention;") {
      annotation.take(7);  // the number of pairs, the name `value`, the tag `e` and the enum's type
      return readText(annotation, file.pool) == "RUNTIME";
    }
    skipAnnotation(in);
  }
  return false;
}

bool isAnnotationElement(const RuntimeMethod& method) {
  return method.flags().isAbstract() && std::string_view(method.descriptor()).starts_with("()");
}

/// Each method throws FormatFault.
class AnnotationScan {
 public:
  AnnotationScan(const Inspector& inspector, const ConstantPool& pool, ByteSpan body)
      : inspector_(inspector), pool_(pool), in_(body) {}

  void scan(Attribute attribute) {
    switch (attribute) {
      case Attribute::VisibleAnnotations: return scanAnnotations();
      case Attribute::VisibleParameterAnnotations:
        for (unsigned count = in_.u1(); count > 0; --count) scanAnnotations();
        return;
      case Attribute::VisibleTypeAnnotations:
        for (unsigned count = in_.u2(); count > 0; --count) {
          skipTypeTarget(in_);
          scanAnnotation(typeToRead(), 1);
        }
        return;
      case Attribute::AnnotationDefault: return scanValue({.isRead = true}, 1);
      default: return;
    }
  }

 private:
  /// Where a value stands.
  struct Slot {
    /// False for a value that reflection never looks at.
    bool isRead = false;
    /// The element that takes the value, and the type that it wants here. Both are empty for a default value.
    const RuntimeMethod* element = nullptr;
    std::string_view type{};
  };

  void scanAnnotations() {
    for (unsigned count = in_.u2(); count > 0; --count) scanAnnotation(typeToRead(), 1);
  }

  /// Reads an annotation's type. Null if reflection leaves the annotation out.
  const RuntimeClass* typeToRead() {
    const std::string_view name = elementClassOf(readType(in_, pool_));
    const RuntimeClass* type = name.empty() ? nullptr : inspector_.load(name).type;
    return type != nullptr && isRetained(*type) ? type : nullptr;
  }

  void scanAnnotation(const RuntimeClass* type, std::size_t depth) {
    std::vector<const RuntimeMethod*> given;
    for (unsigned count = in_.u2(); count > 0; --count) {
      const std::string_view name = readText(in_, pool_);
      const RuntimeMethod* element = type != nullptr ? type->findMethod(name) : nullptr;
      if (element != nullptr && isAnnotationElement(*element)) {
        given.push_back(element);
        scanValue({true, element, returnType(element->descriptor())}, depth);
      } else {
        scanValue({}, depth);
      }
    }
    if (type == nullptr) return;
    for (const RuntimeMethod& element : type->methods) {
      if (!isAnnotationElement(element) || std::ranges::find(given, &element) != given.end()) continue;
      if (type->file.keepWhole().attribute(element.info->attributesAt, "AnnotationDefault")) continue;
      addAbout(element, "java.lang.annotation.IncompleteAnnotationException",
               "the element has no default, and the annotation gives it no value");
    }
  }

  void scanValue(Slot slot, std::size_t depth) {
    checkValueDepth(in_, depth);
    const auto tag = static_cast<char>(in_.u1());
    switch (tag) {
      case 'e': return scanEnumValue(slot);
      case 'c': {
        const std::string_view name = elementClassOf(readType(in_, pool_));
        if (!fits(slot, "Ljava/lang/Class;") || name.empty()) return;
        if (const JavaException* failure = inspector_.load(name).failure)
          inspector_.addUnloadable(name, *failure, {}, "java.lang.TypeNotPresentException");
        return;
      }
      case '@': {
        const std::string_view type = readType(in_, pool_);
        return scanAnnotation(fits(slot, type) ? require(type) : nullptr, depth + 1);
      }
      case '[':
        if (slot.type.starts_with('[')) {
          slot.type.remove_prefix(1);
        } else if (slot.element != nullptr) {
          addMismatch(slot, "an array");
          slot = {};
        }
        for (unsigned count = in_.u2(); count > 0; --count) scanValue(slot, depth + 1);
        return;
      default:
        if (tag != 's' && primitiveName(tag).empty()) faultAt(in_.offset(), "Unknown kind of annotation value");
        in_.u2();
        fits(slot, tag == 's' ? std::string_view("Ljava/lang/String;") : std::string_view(&tag, 1));
    }
  }

  void scanEnumValue(const Slot& slot) {
    const std::string_view descriptor = readType(in_, pool_);
    const std::string_view constant = readText(in_, pool_);
    const RuntimeClass* type = fits(slot, descriptor) ? require(descriptor) : nullptr;
    if (type == nullptr || hasEnumConstant(*type, constant)) return;
    inspector_.add(FindingKind::BrokenAnnotation, "java.lang.EnumConstantNotPresentException",
                   "an annotation names this constant, which the enum lacks",
                   concat(type->binaryName(), '.', modifiedToUtf8(constant)), {});
  }

  /// Whether reflection goes on to read a value of the type `descriptor`.
  bool fits(const Slot& slot, std::string_view descriptor) {
    if (slot.element == nullptr || slot.type == descriptor) return slot.isRead;
    addMismatch(slot, sourceName(descriptor));
    return false;
  }

  const RuntimeClass* require(std::string_view descriptor) {
    const std::string_view name = elementClassOf(descriptor);
    if (name.empty()) return nullptr;
    const auto [type, failure] = inspector_.load(name);
    if (failure != nullptr) inspector_.addUnloadable(name, *failure, {});
    return type;
  }

  void addMismatch(const Slot& slot, std::string_view found) {
    addAbout(*slot.element, "java.lang.annotation.AnnotationTypeMismatchException",
             concat("the element takes ", sourceName(slot.type), ", and the annotation gives it ", found));
  }

  void addAbout(const RuntimeMethod& element, std::string javaType, std::string reason) {
    inspector_.add(FindingKind::BrokenAnnotation, std::move(javaType), std::move(reason),
                   nameOfMember(*element.owner, {element.name(), element.descriptor()}), {});
  }

  const Inspector& inspector_;
  const ConstantPool& pool_;
  Cursor in_;
};

}  // namespace

void inspectAnnotations(const Inspector& inspector, const ConstantPool& pool, Attribute attribute, ByteSpan body) {
  try {
    AnnotationScan(inspector, pool, body).scan(attribute);
  } catch (const FormatFault&) {  // JVMS 4.8 leaves these attributes unchecked
  }
}

bool hasEnumConstant(const RuntimeClass& type, std::string_view name) {
  if (!type.flags.has(acc::kEnum)) return false;
  if (const RuntimeField* field = type.findField(name); field != nullptr && field->flags().has(acc::kEnum)) return true;
  // An obfuscator renames the field, but a constant is known by the text that its constructor gets.
  const ConstantPool& pool = type.file.keepWhole().pool;
  const auto hasText = [&](std::string_view text) {
    for (std::size_t index = 1; index < pool.size(); ++index) {
      if (pool.tag(index) == Tag::String && pool.string(index) == text) return true;
    }
    return false;
  };
  return hasText(name) && std::ranges::any_of(type.fields, [&](const RuntimeField& field) {
           return field.flags().has(acc::kEnum) && !hasText(field.name());
         });
}

}  // namespace classload::vm
