#include "diagnose/check/main_class.hpp"

#include <algorithm>

#include "jdk/boot/main_method.hpp"

namespace classload::vm {

std::optional<Problem> problemToStart(Thread& thread, Inventory& inventory, RuntimeClass& type) {
  const auto needsNoMain = [](const RuntimeClass* it) { return it->name == "javafx/application/Application"; };
  if (std::ranges::any_of(type.lineage, needsNoMain)) return std::nullopt;
  try {
    const LocalScope scope(thread);
    findMainMethod(thread, type.loader(), type.binaryName());
    return std::nullopt;
  } catch (const LaunchFailure& failure) {
    return Problem{.step = Problem::Step::Reference,
                   .error = JavaException("java.lang.NoSuchMethodError", failure.what()),
                   .item = type.binaryName() + ".main(String[])",
                   .use = {.className = type.binaryName(), .place = inventory.placeOf(thread, type)},
                   .loader = &type.loader(),
                   .named = &type,
                   .member = {"main", "([Ljava/lang/String;)V"},
                   .notes = {{"java says", failure.what()}}};
  }
}

}  // namespace classload::vm
