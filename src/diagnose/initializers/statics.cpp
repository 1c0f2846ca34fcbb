#include <classload/statics.hpp>

#include <charconv>
#include <cmath>

#include "api/access.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/finding_notes.hpp"
#include "diagnose/initializers/initializer_cycles.hpp"
#include "diagnose/initializers/watched_initialization.hpp"
#include "link/linking.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kMostElements = 8;
constexpr std::size_t kMostCharacters = 200;
constexpr int kMostNesting = 2;

std::string show(Slot value, char type, int nesting);

template <std::floating_point Number>
std::string showFloating(Number number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  std::array<char, 32> digits{};
  const std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string quoted(std::u16string_view text, char quote) {
  std::string shown(1, quote);
  for (const char letter : printable(encodeModifiedUtf8(text.substr(0, kMostCharacters)))) {
    if (letter == quote) shown += '\\';
    shown += letter;
  }
  return concat(shown, quote, text.size() > kMostCharacters ? "..." : "");
}

std::string showArray(Ref array, int nesting) {
  const RuntimeClass& component = *array->type().component;
  const auto length = static_cast<std::size_t>(array->length());
  std::string text = sourceName(array->type().name);
  text.insert(text.find('[') + 1, std::to_string(length));
  if (nesting >= kMostNesting || length == 0) return text;
  for (std::size_t i = 0; i < std::min(length, kMostElements); ++i) {
    const Slot element = loadSlot(array->addressAt(kArrayDataOffset + i * array->type().elementSize), component.type);
    text += concat(i == 0 ? " {" : ", ", show(element, component.type, nesting + 1));
  }
  return text + (length > kMostElements ? ", ...}" : "}");
}

/// No Java code runs, so that looking changes nothing.
std::string showObject(Ref object, int nesting) {
  if (object == nullptr) return "null";
  const RuntimeClass& type = object->type();
  if (type.isArray()) return showArray(object, nesting);
  if (type.kind == ObjectKind::Mirror) return "class " + classOf(object).binaryName();
  if (type.name == "java/lang/String") return quoted(toUtf16(object), '"');
  if (type.lineage.size() > 1 && type.lineage[1]->name == "java/lang/Enum") {
    if (Ref name = object->load<Ref>(fieldOf(type, "name").offset)) return toUtf8(name);
  }
  const RuntimeField* boxed = packageOf(type.name) == "java/lang" ? type.findField("value") : nullptr;
  if (boxed != nullptr && boxed->type != 'L' && !boxed->flags().isStatic()) {
    return show(loadSlot(object->addressAt(boxed->offset), boxed->type), boxed->type, nesting);
  }
  return "an instance of " + type.binaryName();
}

std::string show(Slot value, char type, int nesting) {
  switch (type) {
    case 'L': return showObject(value.as<Ref>(), nesting);
    case 'Z': return value.as<bool>() ? "true" : "false";
    case 'C': return quoted(std::u16string(1, value.as<char16_t>()), '\'');
    case 'F': return showFloating(value.as<float>());
    case 'D': return showFloating(value.as<double>());
    case 'J': return std::to_string(value.as<std::int64_t>());
    default: return std::to_string(value.as<std::int32_t>());
  }
}

void readValues(const RuntimeClass& type, std::vector<StaticValue>& values, std::string StaticValue::*column) {
  std::size_t row = 0;
  for (const RuntimeField& field : type.fields) {
    if (!field.flags().isStatic()) continue;
    if (row == values.size()) values.push_back({modifiedToUtf8(field.name()), sourceName(field.descriptor()), {}, {}});
    values[row++].*column = show(loadSlot(field.staticAddress(), field.type), field.type, 0);
  }
}

}  // namespace
}  // namespace classload::vm

classload::StaticsReport classload::watchInitialization(const Class& type) {
  StaticsReport report;
  vm::enterWith(type, [&](vm::Thread& thread, vm::RuntimeClass& target) {
    vm::linkClass(thread, target);
    if (target.file.exists()) vm::prepareStringConstants(thread, target);
    vm::readValues(target, report.fields, &StaticValue::prepared);
  });
  vm::WatchedInitialization watched = vm::initializeAndWatch(type);
  report.order = std::move(watched.order);
  if (watched.failure) report.failure = vm::describeFirstCause(*watched.failure);
  vm::enterWith(type, [&](vm::Thread& thread, vm::RuntimeClass& target) {
    vm::readValues(target, report.fields, &StaticValue::initialized);
    report.cycles = vm::findInitializerCycles(thread, {&target});
  });
  return report;
}
