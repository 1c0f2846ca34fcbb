// StringConcatFactory.makeConcatWithConstants.

#include <charconv>

#include "classfile/descriptor.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "jdk/invoke/known_bootstraps.hpp"
#include "jdk/invoke/method_types.hpp"
#include "jdk/invoke/text_builder.hpp"
#include "loader/loading.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

// In a recipe, these stand for the next argument of the call and for the next static argument.
constexpr char kArgumentTag = '\1';
constexpr char kConstantTag = '\2';
constexpr unsigned kMaxArgumentSlots = 200;

/// Fixed text, which may be null, and then an argument, unless the type is 'V'.
struct Piece {
  Ref text;
  char type;
};

struct Recipe {
  RuntimeClass* stringClass;
  RuntimeClass* byteArrayClass;
  std::vector<Piece> pieces;
};

/// Latin-1 text that fits a small buffer. Each append gives false for what it cannot take.
class ShortText {
 public:
  bool appendString(Ref string) {
    const StringView view(string);
    if (!view.isLatin1 || view.bytes.size() > letters_.size() - length_) return false;
    length_ += view.bytes.copy(letters_.data() + length_, view.bytes.size());
    return true;
  }

  bool appendValue(const Recipe& recipe, char type, Slot value) {
    switch (type) {
      case 'L':
        return value.as<Ref>() != nullptr && &value.as<Ref>()->type() == recipe.stringClass &&
               appendString(value.as<Ref>());
      case 'I': return appendNumber(value.as<std::int32_t>());
      case 'J': return appendNumber(value.as<std::int64_t>());
      case 'C':
        if (value.as<char16_t>() > UINT8_MAX || length_ == letters_.size()) return false;
        letters_[length_++] = value.as<char>();
        return true;
      default: return false;
    }
  }

  std::string_view text() const { return {letters_.data(), length_}; }

 private:
  bool appendNumber(std::int64_t number) {
    const auto [end, error] = std::to_chars(letters_.data() + length_, letters_.data() + letters_.size(), number);
    length_ = static_cast<std::size_t>(end - letters_.data());
    return error == std::errc();
  }

  std::array<char, 256> letters_;
  std::size_t length_ = 0;
};

bool concatenateShortText(Thread& thread, const Slot* arguments, Slot& result, const void* data) {
  const auto& recipe = *static_cast<const Recipe*>(data);
  ShortText joined;
  for (const Piece& piece : recipe.pieces) {
    if (piece.text != nullptr && !joined.appendString(piece.text)) return false;
    if (piece.type != 'V' && !joined.appendValue(recipe, piece.type, *arguments)) return false;
    arguments += slotsOf(piece.type);
  }
  const std::string_view text = joined.text();
  Ref value = tryAllocateArray(thread, *recipe.byteArrayClass, static_cast<std::int32_t>(text.size()));
  Ref string = value != nullptr ? tryAllocate(thread, *recipe.stringClass, recipe.stringClass->instanceSize) : nullptr;
  if (string == nullptr) return false;
  text.copy(value->elements<char>().data(), text.size());
  storeField(string, StringView::kValueOffset, value);
  result = Slot::of(string);
  return true;
}

Slot concatenate(Thread& thread, const Executable& self, Slot* arguments) {
  TextBuilder result(thread);
  for (const Piece& piece : siteData<Recipe>(self).pieces) {
    if (piece.text != nullptr) result.appendString(piece.text);
    if (piece.type != 'V') result.appendValue(piece.type, *arguments);
    arguments += slotsOf(piece.type);
  }
  return Slot::of(result.finish());
}

// The texts around the arguments, with the constants filled in; nullopt unless these are Strings and as many as asked.
std::optional<std::vector<std::string>> fixedTextsOf(const DynamicSite& site) {
  std::vector<std::string> texts(1);
  std::size_t nextConstant = 1;
  for (const char letter : site.pool().string(site.arguments[0])) {
    if (letter == kArgumentTag) {
      texts.emplace_back();
    } else if (letter != kConstantTag) {
      texts.back() += letter;
    } else if (site.hasArgument(nextConstant, Tag::String) && texts.back().size() <= UINT16_MAX) {
      texts.back() += site.pool().string(site.arguments[nextConstant++]);
    } else {
      return std::nullopt;
    }
  }
  if (nextConstant != site.arguments.size()) return std::nullopt;
  return texts;
}

}  // namespace

std::optional<CallTarget> linkConcatenation(Thread& thread, const DynamicSite& site) {
  if (!site.hasArgument(0, Tag::String) || returnType(site.descriptor) != "Ljava/lang/String;" ||
      parameterSlots(site.descriptor) > kMaxArgumentSlots) {
    return std::nullopt;
  }
  const MethodShape shape = resolveShape(thread, site.caller, site.descriptor);
  const std::optional<std::vector<std::string>> texts = fixedTextsOf(site);
  if (!texts || texts->size() != shape.parameters.size() + 1) return std::nullopt;

  ClassSpace& space = *site.caller.space;
  Recipe& recipe = space.arena().make<Recipe>();
  recipe.stringClass = &bootClass(thread, "java/lang/String");
  recipe.byteArrayClass = &arrayClassOf(thread, primitiveClass(thread, 'B'));
  for (const std::string& text : *texts) {
    const char type =
        recipe.pieces.size() < shape.parameters.size() ? shape.parameters[recipe.pieces.size()]->type : 'V';
    recipe.pieces.push_back({text.empty() ? nullptr : space.retain(internedString(thread, text)), type});
  }
  return nativeTarget(site.caller, site.name, site.descriptor, concatenate, &recipe, concatenateShortText);
}

}  // namespace classload::vm
