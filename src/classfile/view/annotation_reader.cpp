#include "classfile/view/annotation_reader.hpp"

#include <bit>

#include "classfile/annotations.hpp"
#include "classfile/constant_pool.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {
namespace {

class AnnotationReader {
 public:
  AnnotationReader(const RawClass& file, const RawAttribute& attribute, bool isVisible)
      : pool_(file.pool()), in_(file.read(attribute.body, pool_.utf8(attribute.name))), isVisible_(isVisible) {}

  void appendList(std::vector<Annotation>& list) {
    for (unsigned count = in_.u2(); count > 0; --count) list.push_back(annotation(1));
  }

  void appendLists(std::vector<std::vector<Annotation>>& lists) {
    const std::size_t count = in_.u1();
    if (lists.size() < count) lists.resize(count);
    for (std::size_t index = 0; index < count; ++index) appendList(lists[index]);
  }

  AnnotationValue value(std::size_t depth) {
    checkValueDepth(in_, depth);
    const auto tag = static_cast<char>(in_.u1());
    switch (tag) {
      case 's': return {modifiedToUtf8(text())};
      case 'c': return {AnnotationValue::Type{typeName()}};
      case 'e': return {AnnotationValue::Enum{typeName(), modifiedToUtf8(text())}};
      case '@': return {annotation(depth + 1)};
      case '[': {
        AnnotationValue::Array items;
        for (unsigned count = in_.u2(); count > 0; --count) items.push_back(value(depth + 1));
        return {std::move(items)};
      }
      default: return readPrimitiveConstant(in_, pool_, tag);
    }
  }

 private:
  std::string_view text() {
    const std::string_view found = pool_.utf8(readIndex(in_, pool_, Tag::Utf8, "a part of an annotation"));
    // A small file can name one long constant very often.
    decodedBytes_ += found.size();
    if (decodedBytes_ > kMaxClassFileBytes) {
      faultAt(in_.offset(), "Annotations are over the limit of ", kMaxClassFileBytes >> 20, " MiB of text");
    }
    return found;
  }

  std::string typeName() {
    const std::string_view descriptor = text();
    if (descriptor != "V" && !isValidFieldDescriptor(descriptor)) {
      faultAt(in_.offset() - 2, "Illegal type \"", descriptor, "\" in an annotation");
    }
    return sourceName(descriptor);
  }

  Annotation annotation(std::size_t depth) {
    Annotation read{typeName(), isVisible_, {}};
    for (unsigned count = in_.u2(); count > 0; --count) read.elements.push_back({modifiedToUtf8(text()), value(depth)});
    return read;
  }

  ConstantPool pool_;
  Cursor in_;
  bool isVisible_;
  std::size_t decodedBytes_ = 0;
};

std::optional<AnnotationReader> readerOf(const RawClass& file, const RawAttributes& attributes, std::string_view name,
                                         bool isVisible) {
  const RawAttribute* found = findAttribute(attributes, file.pool(), name);
  if (found == nullptr) return std::nullopt;
  return AnnotationReader(file, *found, isVisible);
}

}  // namespace

std::vector<Annotation> annotationsIn(const RawClass& file, const RawAttributes& attributes) {
  std::vector<Annotation> list;
  if (auto in = readerOf(file, attributes, "RuntimeVisibleAnnotations", true)) in->appendList(list);
  if (auto in = readerOf(file, attributes, "RuntimeInvisibleAnnotations", false)) in->appendList(list);
  return list;
}

std::vector<std::vector<Annotation>> parameterAnnotationsIn(const RawClass& file, const RawAttributes& attributes) {
  std::vector<std::vector<Annotation>> lists;
  if (auto in = readerOf(file, attributes, "RuntimeVisibleParameterAnnotations", true)) in->appendLists(lists);
  if (auto in = readerOf(file, attributes, "RuntimeInvisibleParameterAnnotations", false)) in->appendLists(lists);
  return lists;
}

std::optional<AnnotationValue> annotationDefaultIn(const RawClass& file, const RawAttributes& attributes) {
  auto in = readerOf(file, attributes, "AnnotationDefault", true);
  if (!in) return std::nullopt;
  return in->value(1);
}

AnnotationValue readPrimitiveConstant(Cursor& in, const ConstantPool& pool, char letter) {
  const auto index = [&](Tag tag) { return readIndex(in, pool, tag, "a constant value"); };
  const auto integer = [&] { return static_cast<std::int32_t>(pool.bits32(index(Tag::Integer))); };
  switch (letter) {
    case 'Z': return {integer() != 0};
    case 'B': return {static_cast<std::int8_t>(integer())};
    case 'C': return {static_cast<char16_t>(integer())};
    case 'S': return {static_cast<std::int16_t>(integer())};
    case 'I': return {integer()};
    case 'J': return {static_cast<std::int64_t>(pool.bits64(index(Tag::Long)))};
    case 'F': return {std::bit_cast<float>(pool.bits32(index(Tag::Float)))};
    case 'D': return {std::bit_cast<double>(pool.bits64(index(Tag::Double)))};
    default: faultAt(in.offset() - 1, "Unknown kind of annotation value");
  }
}

}  // namespace classload::vm
