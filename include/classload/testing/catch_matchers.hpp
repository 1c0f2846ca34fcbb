#pragma once

#include <classload/testing/checks.hpp>

#if __has_include(<catch2/matchers/catch_matchers.hpp>)
#include <catch2/catch_tostring.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#else
#include <catch2/catch.hpp>
#endif

/// @file
/// Matchers for Catch2 2.13 and 3. Each is meant for one CHECK_THAT on one thread, throws what its check in
/// <classload/testing/checks.hpp> throws, and prints that check's account when it fails.

namespace classload::testing {

namespace detail {

#if __has_include(<catch2/matchers/catch_matchers.hpp>)
using Catch::Matchers::MatcherBase;
#else
using Catch::MatcherBase;
#endif

template <class Subject>
class OutcomeMatcher final : public MatcherBase<Subject> {
 public:
  OutcomeMatcher(std::string wanted, std::function<Outcome(const Subject&)> check)
      : wanted_(std::move(wanted)), check_(std::move(check)) {}

  bool match(const Subject& subject) const override {
    outcome_ = check_(subject);
    return outcome_.holds;
  }
  std::string describe() const override { return wanted_ + '\n' + outcome_.account; }

 private:
  std::string wanted_;
  std::function<Outcome(const Subject&)> check_;
  mutable Outcome outcome_;
};

}  // namespace detail

/// Matches a Class that `loader` has defined. With a `recorder`, a failure prints the delegation trace.
inline auto definedBy(const std::shared_ptr<ClassLoader>& loader, const Recorder* recorder = nullptr) {
  if (!loader) throw Error("definedBy() was given a null loader; the root is Runtime::bootstrapLoader()");
  return detail::OutcomeMatcher<Class>("is defined by " + loader->name(),
                                       [=](const Class& type) { return checkDefinedBy(type, *loader, recorder); });
}

/// Matches a Class that is initialized; put `!` before it for one that is not. With a `recorder`, a failure prints what
/// triggered the initialization.
inline auto isInitialized(const Recorder* recorder = nullptr) {
  return detail::OutcomeMatcher<Class>("is initialized",
                                       [=](const Class& type) { return checkInitialized(type, recorder); });
}

/// Matches a function that throws exactly the Java class `javaType`, with `messagePart` in its message.
inline auto throwsJava(const std::string& javaType, const std::string& messagePart = {}) {
  return detail::OutcomeMatcher<std::function<void()>>(
      "throws " + javaType + (messagePart.empty() ? "" : " with \"" + messagePart + '"'),
      [=](const std::function<void()>& action) { return checkThrowsJava(action, javaType, messagePart); });
}

/// Matches a `std::weak_ptr` to a loader that is gone after a collection. A failure prints the path that pins it.
inline auto unloads(Runtime& runtime) {
  return detail::OutcomeMatcher<std::weak_ptr<ClassLoader>>(
      "unloads", [&runtime](const std::weak_ptr<ClassLoader>& loader) { return checkUnloads(runtime, loader); });
}

}  // namespace classload::testing
