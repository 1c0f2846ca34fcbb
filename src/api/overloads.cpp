// Choosing among the methods of one name (JLS 15.12.2).

#include "api/overloads.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/reflect/boxing.hpp"

namespace classload::vm {
namespace {

using Inputs = std::span<const detail::Input>;

/// The phases, in order. A later one is tried only if no method fits in the earlier.
struct Phase {
  Rules rules;
  bool spreads;
};
constexpr std::array<Phase, 3> kPhases{{{Rules::Plain, false}, {Rules::All, false}, {Rules::All, true}}};

/// The fewest conversions come first, and then the best fit. Nullopt if the method does not apply.
std::optional<std::pair<int, Fit>> rankOf(Thread& thread, const RuntimeClass& type, const RuntimeMethod& method,
                                          Inputs arguments, Phase phase) {
  Parameters parameters(method, type, phase.spreads);
  if (!parameters.takes(arguments.size())) return std::nullopt;
  std::pair rank{0, Fit::Strict};
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const JavaType wanted =
        phase.rules == Rules::Plain ? parameters.erasedTypeOf(index) : parameters.typeFor(index, arguments[index]);
    const Match match = matchOf(thread, arguments[index], wanted, phase.rules);
    if (match.fit == Fit::None) return std::nullopt;
    rank = {rank.first - (match.isConverted ? 1 : 0), std::min(rank.second, match.fit)};
  }
  return rank;
}

bool isAsSpecific(Thread& thread, const JavaType& one, const JavaType& other) {
  if (one.descriptor == other.descriptor) return true;
  if (one.isPrimitive() != other.isPrimitive()) return false;
  return one.isPrimitive() ? widens(one.descriptor[0], other.descriptor[0])
                           : other.accepts(thread, one.resolve(thread));
}

bool isAsSpecific(Thread& thread, const RuntimeMethod& one, const RuntimeMethod& other, std::size_t count,
                  bool spreads) {
  const Parameters own(one, *one.owner, spreads);
  const Parameters theirs(other, *other.owner, spreads);
  for (std::size_t index = 0; index < std::max(count, theirs.size()); ++index) {
    if (!isAsSpecific(thread, own.erasedTypeOf(index), theirs.erasedTypeOf(index))) return false;
  }
  return true;
}

std::string describeCall(Thread& thread, const RuntimeClass& type, const MethodName& name, Inputs arguments) {
  std::string list;
  for (const detail::Input& argument : arguments)
    list += concat(list.empty() ? "" : ", ", describeInput(thread, argument));
  return concat(type.binaryName(), '.', modifiedToUtf8(name.name()), '(', list, ')');
}

/// A line for each method that takes so many arguments, with the first one that does not fit.
std::string explainMismatches(Thread& thread, const RuntimeClass& type, std::span<RuntimeMethod* const> methods,
                              Inputs arguments) {
  std::string text;
  for (const RuntimeMethod* method : methods) {
    Parameters parameters(*method, type, spreadsArguments(thread, type, *method, arguments));
    for (std::size_t index = 0; parameters.takes(arguments.size()) && index < arguments.size(); ++index) {
      const std::string failure =
          explainMismatch(thread, arguments[index], parameters.typeFor(index, arguments[index]));
      if (failure.empty()) continue;
      text += concat(method->describe(), ", argument ", index + 1, failure, '\n');
      break;
    }
  }
  return text;
}

}  // namespace

Parameters::Parameters(const RuntimeMethod& method, const RuntimeClass& receiver, bool spreads,
                       const GenericMethod* known)
    : method_(method),
      receiver_(receiver),
      count_(parameterTypes(method.descriptor()).size()),
      spreads_(spreads),
      known_(known) {}

bool Parameters::takes(std::size_t count) const {
  if (!spreads_) return count == count_;
  return isVariableArity(method_) && count + 1 >= count_;
}

JavaType Parameters::erasedTypeOf(std::size_t index) const {
  auto parameter = parameterTypes(method_.descriptor()).begin();
  for (std::size_t skipped = 0; skipped < std::min(index, count_ - 1); ++skipped) ++parameter;
  return {(*parameter).substr(spreads_ && index + 1 >= count_ ? 1 : 0), *method_.owner};
}

JavaType Parameters::typeFor(std::size_t index, const detail::Input& value) {
  JavaType type = erasedTypeOf(index);
  if (known_ == nullptr && !needsGenericType(value, type.descriptor)) return type;
  type.generic = &genericTypes().parameters[std::min(index, count_ - 1)];
  if (spreads_ && index + 1 >= count_)
    type.generic = type.generic->descriptor[0] == '[' && !type.generic->arguments.empty()
                       ? type.generic->arguments.data()
                       : nullptr;
  return type;
}

const GenericMethod& Parameters::genericTypes() {
  if (known_ != nullptr) return *known_;
  if (!read_) read_ = genericTypesOf(method_, receiver_);
  return *read_;
}

bool isVariableArity(const RuntimeMethod& method) {
  if (!method.flags().has(acc::kVarargs)) return false;
  std::string_view last;
  for (const std::string_view parameter : parameterTypes(method.descriptor())) last = parameter;
  return last.starts_with('[');
}

bool spreadsArguments(Thread& thread, const RuntimeClass& type, const RuntimeMethod& method, Inputs arguments) {
  if (!isVariableArity(method)) return false;
  Parameters parameters(method, type, false);
  if (!parameters.takes(arguments.size())) return true;
  const JavaType last = parameters.typeFor(arguments.size() - 1, arguments.back());
  if (matchOf(thread, arguments.back(), last, Rules::All).fit != Fit::None) return false;
  if (arguments.back().type->kind != detail::Kind::Array) return true;
  // An array that fits neither way was meant as the whole parameter, so the error should name its element.
  Parameters spread(method, type, true);
  const JavaType element = spread.typeFor(arguments.size() - 1, arguments.back());
  return matchOf(thread, arguments.back(), element, Rules::All).fit != Fit::None;
}

RuntimeMethod& chooseMethod(Thread& thread, const RuntimeClass& type, const MethodName& name, Binds binds,
                            Inputs arguments) {
  const std::vector<RuntimeMethod*> named = methodsNamed(type, name, binds);
  std::vector<RuntimeMethod*> best;
  for (const Phase phase : kPhases) {
    std::optional<std::pair<int, Fit>> bestRank;
    for (RuntimeMethod* method : named) {
      const auto rank = rankOf(thread, type, *method, arguments, phase);
      if (!rank || rank < bestRank) continue;
      if (rank > std::exchange(bestRank, rank)) best.clear();
      best.push_back(method);
    }
    for (RuntimeMethod* method : best) {
      const auto beats = [&](const RuntimeMethod* other) {
        return other == method || isAsSpecific(thread, *method, *other, arguments.size(), phase.spreads);
      };
      if (std::all_of(best.begin(), best.end(), beats)) return *method;
    }
    if (best.empty()) continue;
    throw Error(listMethods(
        describeCall(thread, type, name, arguments) + " is ambiguous; add the descriptor of one of:", best));
  }
  const bool wantsStatic = binds == Binds::Static && name.name() != "<init>";
  throwNoSuchMethod(type, name, concat(wantsStatic ? "static " : "", describeCall(thread, type, name, arguments)),
                    explainMismatches(thread, type, named, arguments));
}

}  // namespace classload::vm
