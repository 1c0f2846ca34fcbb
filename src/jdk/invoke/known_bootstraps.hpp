#pragma once

#include <optional>
#include <vector>

#include "runtime/class_library.hpp"
#include "runtime/thread.hpp"

// The call sites that javac emits are linked in C++, since starting java.lang.invoke takes tens of milliseconds.
// Each function gives nullopt for a site that is odd or invalid: the JDK then links it, or says what is wrong.
namespace classload::vm {

/// An InvokeDynamic entry.
struct DynamicSite {
  RuntimeClass& caller;
  std::string_view name;
  std::string_view descriptor;
  /// The static arguments, as pool indexes.
  std::vector<std::uint16_t> arguments;

  const ConstantPool& pool() const { return caller.file.keepWhole().pool; }
  bool hasArgument(std::size_t at, Tag tag) const { return at < arguments.size() && pool().tag(arguments[at]) == tag; }
};

/// `index` is in the pool of `caller`.
std::optional<CallTarget> linkKnownBootstrap(Thread& thread, RuntimeClass& caller, std::uint16_t index);

std::optional<CallTarget> linkConcatenation(Thread& thread, const DynamicSite& site);
std::optional<CallTarget> linkLambda(Thread& thread, const DynamicSite& site);
std::optional<CallTarget> linkLambdaWithOptions(Thread& thread, const DynamicSite& site);
std::optional<CallTarget> linkRecordMethod(Thread& thread, const DynamicSite& site);
std::optional<CallTarget> linkTypeSwitch(Thread& thread, const DynamicSite& site);
std::optional<CallTarget> linkEnumSwitch(Thread& thread, const DynamicSite& site);

/// A target that is a C++ function. `data` must be in the arena of `owner`; the function gets it from siteData().
CallTarget nativeTarget(RuntimeClass& owner, std::string_view name, std::string_view descriptor,
                        NativeFunction function, const void* data, Shortcut shortcut = nullptr);

template <class Data>
const Data& siteData(const Executable& self) {
  return *static_cast<const Data*>(self.binding.data);
}

}  // namespace classload::vm
