// SwitchBootstraps.typeSwitch and enumSwitch: the index of the first label that fits a value, from a given one on.

#include "base/errors.hpp"
#include "jdk/invoke/known_bootstraps.hpp"
#include "jdk/invoke/method_types.hpp"
#include "jdk/reflect/boxing.hpp"
#include "link/resolution.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/constants.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

struct SwitchLabel {
  enum class Kind : std::uint8_t { Type, Text, EnumName, Number };

  Kind kind;
  /// What a value must be an instance of.
  const RuntimeClass* type;
  Slot constant{};
};

using Labels = std::vector<SwitchLabel>;

bool isSameText(Ref one, Ref other) {
  const StringView left(one);
  const StringView right(other);
  return left.isLatin1 == right.isLatin1 && left.bytes == right.bytes;
}

bool fits(Thread& thread, const SwitchLabel& label, Ref value) {
  if (label.kind == SwitchLabel::Kind::Number) {
    if (const std::optional<Slot> number = unbox(value, 'I')) return number->bits == label.constant.bits;
  }
  if (!value->type().isSubtypeOf(*label.type)) return false;
  switch (label.kind) {
    case SwitchLabel::Kind::Text: return isSameText(value, label.constant.as<Ref>());
    case SwitchLabel::Kind::EnumName: {
      Ref name = getField(thread, value, "name");
      return name != nullptr && isSameText(name, label.constant.as<Ref>());
    }
    case SwitchLabel::Kind::Number:
      return callVirtual<std::int32_t>(thread, value, "intValue", "()I") == label.constant.as<std::int32_t>();
    default: return true;
  }
}

Slot selectLabel(Thread& thread, const Executable& self, Slot* arguments) {
  const auto& labels = siteData<Labels>(self);
  const auto count = static_cast<std::int32_t>(labels.size());
  Ref value = arguments[0].as<Ref>();
  auto index = arguments[1].as<std::int32_t>();
  if (index < 0 || index > count) {
    throwJava("java.lang.IndexOutOfBoundsException", concat("Index ", index, " out of bounds for length ", count + 1));
  }
  if (value == nullptr) return Slot::of(-1);
  while (index < count && !fits(thread, labels[index], value)) ++index;
  return Slot::of(index);
}

// `enumType` is null in a switch on types.
std::optional<SwitchLabel> labelAt(Thread& thread, RuntimeClass& user, std::uint16_t index,
                                   const RuntimeClass* enumType) {
  const Tag tag = user.file.keepWhole().pool.tag(index);
  if (tag == Tag::Class) {
    const RuntimeClass& type = resolveClass(thread, user, index);
    if (enumType == nullptr || &type == enumType) return SwitchLabel{SwitchLabel::Kind::Type, &type};
  } else if (tag == Tag::String) {
    const Slot text = loadConstant(thread, user, index);
    if (enumType != nullptr) return SwitchLabel{SwitchLabel::Kind::EnumName, enumType, text};
    return SwitchLabel{SwitchLabel::Kind::Text, &text.as<Ref>()->type(), text};
  } else if (tag == Tag::Integer && enumType == nullptr) {
    return SwitchLabel{SwitchLabel::Kind::Number, &bootClass(thread, "java/lang/Number"),
                       loadConstant(thread, user, index)};
  }
  return std::nullopt;
}

bool isEnum(const RuntimeClass& type) {
  return type.flags.has(acc::kEnum) && type.superclass != nullptr && type.superclass->name == "java/lang/Enum";
}

std::optional<CallTarget> linkSwitch(Thread& thread, const DynamicSite& site, bool isOnEnum) {
  const MethodShape shape = resolveShape(thread, site.caller, site.descriptor);
  if (shape.parameters.size() != 2 || shape.parameters[1]->type != 'I' || shape.result->type != 'I')
    return std::nullopt;
  const RuntimeClass& selector = *shape.parameters[0];
  if (selector.isPrimitive() || (isOnEnum && !isEnum(selector))) return std::nullopt;

  Labels labels;
  for (const std::uint16_t index : site.arguments) {
    const std::optional<SwitchLabel> label = labelAt(thread, site.caller, index, isOnEnum ? &selector : nullptr);
    if (!label) return std::nullopt;
    labels.push_back(*label);
  }
  return nativeTarget(site.caller, site.name, site.descriptor, selectLabel,
                      &site.caller.space->arena().make<Labels>(std::move(labels)));
}

}  // namespace

std::optional<CallTarget> linkTypeSwitch(Thread& thread, const DynamicSite& site) {
  return linkSwitch(thread, site, false);
}

std::optional<CallTarget> linkEnumSwitch(Thread& thread, const DynamicSite& site) {
  return linkSwitch(thread, site, true);
}

}  // namespace classload::vm
