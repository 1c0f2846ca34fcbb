#include <classload/testing/checks.hpp>

#include "base/text.hpp"

namespace classload::testing {
namespace {

using vm::concat;

std::string traceOf(const Class& type, const Recorder* recorder) {
  std::string text;
  if (recorder == nullptr) return text;
  for (const std::string& line : recorder->trace(type.name())) text += concat("\n  ", line);
  return text;
}

std::string lineageOf(const ClassLoader& loader) {
  std::string text = loader.name();
  for (auto parent = loader.getParent(); parent; parent = parent->getParent()) text += concat(" -> ", parent->name());
  return text;
}

std::string_view wordsFor(ClassState state) {
  switch (state) {
    case ClassState::Loaded: return "loaded, and not yet linked";
    case ClassState::Linked: return "linked, and not yet initialized";
    case ClassState::Initializing: return "being initialized";
    case ClassState::Initialized: return "initialized";
    case ClassState::Failed: return "unusable, as its initialization failed";
  }
  return {};
}

}  // namespace

Outcome checkDefinedBy(const Class& type, const ClassLoader& loader, const Recorder* recorder) {
  const std::shared_ptr<ClassLoader> definer = type.loader();
  const bool holds = definer.get() == &loader;
  std::string account = concat(type.name(), " is defined by ");
  if (!holds && definer->name() == loader.name()) account += "another loader named ";
  account += definer->name();
  if (!type.origin().empty()) account += concat(", from ", type.origin());
  if (!holds) account += concat("; the chain of parents is ", lineageOf(loader));
  return {holds, account + traceOf(type, recorder)};
}

Outcome checkInitialized(const Class& type, const Recorder* recorder) {
  const ClassState state = type.state();
  return {state == ClassState::Initialized, concat(type.name(), " is ", wordsFor(state), traceOf(type, recorder))};
}

Outcome checkThrowsJava(const std::function<void()>& action, std::string_view javaType, std::string_view messagePart) {
  try {
    action();
    return {false, "nothing was thrown"};
  } catch (const JavaException& error) {
    const bool holds = error.javaType() == javaType && error.message().find(messagePart) != std::string::npos;
    return {holds, concat("it threw ", error.what())};
  } catch (const std::exception& error) {
    return {false, concat("it threw no Java exception, but: ", error.what())};
  }
}

Outcome checkUnloads(Runtime& runtime, const std::weak_ptr<ClassLoader>& loader) {
  runtime.collect();
  if (loader.expired()) return {true, "the loader is gone"};
  return {false, concat("the loader is kept by: ", runtime.whyAlive(loader))};
}

}  // namespace classload::testing
