#pragma once

#include <classload/detail/values.hpp>

#include "runtime/thread.hpp"

// Finds the field or the method that the host means by a name in UTF-8.
namespace classload::vm {

enum class Binds : std::uint8_t {
  Instance,
  Static,
  Either,
  Super,  // the constructors that a subclass may call
};

/// The host may not use the JDK's private members, because they rely on invariants that no type check protects.
bool isOpenToHost(const RuntimeMethod& method);

/// A field of `type` or a supertype. Throws NoSuchFieldError.
RuntimeField& findField(const RuntimeClass& type, std::string_view name, Binds binds);

/// "name", or "name(I)V", in modified UTF-8.
class MethodName {
 public:
  explicit MethodName(std::string_view utf8);

  std::string_view name() const { return std::string_view(text_).substr(0, split_); }
  bool matches(const RuntimeMethod& method) const;
  /// "a.B.name(I)V".
  std::string describeIn(const RuntimeClass& type) const;

 private:
  std::string text_;
  std::size_t split_;
};

/// Declared or inherited, one for each list of parameters.
std::vector<RuntimeMethod*> methodsNamed(const RuntimeClass& type, const MethodName& name, Binds binds);
/// `reasons` are lines that go before the list of the methods of that name.
[[noreturn]] void throwNoSuchMethod(const RuntimeClass& type, const MethodName& name, std::string wanted,
                                    std::string_view reasons = {});
/// Keeps only the methods that are preferred, unless none is.
void preferThose(std::vector<RuntimeMethod*>& methods, FunctionRef<bool(const RuntimeMethod&)> isPreferred);
/// The only method of that name. Throws NoSuchMethodError, and Error if there are several.
RuntimeMethod& onlyMethod(const RuntimeClass& type, const MethodName& name);

/// One line for each method, after a heading.
std::string listMethods(std::string_view heading, std::span<RuntimeMethod* const> methods);
/// "a.B.name".
std::string describeField(const RuntimeField& field);

}  // namespace classload::vm
