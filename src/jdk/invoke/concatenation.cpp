// StringConcatFactory.makeConcatWithConstants.

#include "classfile/descriptor.hpp"
#include "jdk/invoke/known_bootstraps.hpp"
#include "jdk/invoke/method_types.hpp"
#include "jdk/invoke/text_builder.hpp"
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

using Recipe = std::vector<Piece>;

Slot concatenate(Thread& thread, const Executable& self, Slot* arguments) {
  TextBuilder result(thread);
  for (const Piece& piece : siteData<Recipe>(self)) {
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
  for (const std::string& text : *texts) {
    const char type = recipe.size() < shape.parameters.size() ? shape.parameters[recipe.size()]->type : 'V';
    recipe.push_back({text.empty() ? nullptr : space.retain(internedString(thread, text)), type});
  }
  return nativeTarget(site.caller, site.name, site.descriptor, concatenate, &recipe);
}

}  // namespace classload::vm
