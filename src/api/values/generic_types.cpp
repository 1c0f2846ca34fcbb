#include "api/values/generic_types.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {
namespace {

using GenericTypes = std::vector<GenericType>;

class SignatureReader {
 public:
  struct Malformed {};

  /// Starts in the signature of `owner` itself, after its type parameters, to which it gives `arguments`.
  SignatureReader(const RuntimeClass& owner, const GenericTypes& arguments) : owner_(owner) {
    moveTo(owner.file.keepWhole().attributesAt);
    readTypeParameters(arguments);
  }

  /// False if the member has no signature.
  bool moveTo(std::uint32_t attributesAt) {
    rest_ = attributesAt != 0 ? owner_.file.keepWhole().signature(attributesAt) : std::string_view();
    return !rest_.empty();
  }
  bool isAtEnd() const { return rest_.empty(); }
  bool skip(char wanted) {
    const bool isThere = rest_.starts_with(wanted);
    if (isThere) rest_.remove_prefix(1);
    return isThere;
  }

  void readTypeParameters(const GenericTypes& arguments) {
    if (!skip('<')) return;
    for (std::size_t index = 0; !skip('>'); ++index) {
      const std::string_view name = readUpTo(":");
      GenericTypes bounds;
      while (skip(':')) {
        if (!rest_.starts_with(':')) bounds.push_back(readReferenceType(0));
      }
      variables_.emplace_back(name, index < arguments.size() ? arguments[index]
                                    : bounds.empty()         ? object()
                                                             : bounds[0]);
    }
  }

  GenericType readType(int depth = 0) {
    constexpr int kDeepest = 64;
    if (rest_.empty() || depth > kDeepest) throw Malformed();
    if (skip('*')) return object();
    if (skip('+') || skip('-')) return readType(depth + 1);
    if (skip('T')) return readVariable();
    if (skip('L')) return readClass(depth);
    if (skip('[')) {
      GenericType component = readType(depth + 1);
      if (component.descriptor == "V") throw Malformed();
      return {'[' + component.descriptor, component.user, {component}};
    }
    const char letter = rest_[0];
    if (primitiveName(letter).empty() || !skip(letter)) throw Malformed();
    return {{letter}, &owner_};
  }

 private:
  GenericType object() const { return {"Ljava/lang/Object;", &owner_}; }

  GenericType readReferenceType(int depth) {
    GenericType type = readType(depth);
    if (!isReference(type.descriptor[0])) throw Malformed();
    return type;
  }

  std::string_view readUpTo(std::string_view stops) {
    const std::size_t length = rest_.find_first_of(stops);
    if (length == 0 || length == std::string_view::npos) throw Malformed();
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return text;
  }

  GenericType readVariable() {
    const std::string_view name = readUpTo(";");
    skip(';');
    const auto found =
        std::find_if(variables_.rbegin(), variables_.rend(), [&](const auto& each) { return each.first == name; });
    return found != variables_.rend() ? found->second : object();
  }

  GenericType readClass(int depth) {
    GenericType type{"L", &owner_};
    while (true) {
      type.descriptor += readUpTo("<.;[");
      type.arguments.clear();
      if (skip('<')) {
        while (!skip('>')) type.arguments.push_back(readReferenceType(depth + 1));
      }
      if (skip(';')) break;
      if (!skip('.')) throw Malformed();
      type.descriptor += '$';
    }
    type.descriptor += ';';
    return type;
  }

  const RuntimeClass& owner_;
  std::string_view rest_;
  std::vector<std::pair<std::string_view, GenericType>> variables_;
};

/// The type arguments that `type`, with `arguments`, gives to its supertype `wanted`.
GenericTypes argumentsOfSupertype(const RuntimeClass* type, GenericTypes arguments, const RuntimeClass& wanted) {
  while (type != &wanted) {
    if (type->isArray() || type->superclass == nullptr) return {};
    SignatureReader reader(*type, arguments);
    const RuntimeClass* next = nullptr;
    for (std::size_t index = 0; next == nullptr; ++index) {
      if (index > type->interfaces.size()) return {};
      const RuntimeClass* supertype = index == 0 ? type->superclass : type->interfaces[index - 1];
      arguments = reader.isAtEnd() ? GenericTypes() : reader.readType().arguments;
      if (supertype->isSubtypeOf(wanted)) next = supertype;
    }
    type = next;
  }
  return arguments;
}

/// A signature can make a reference type more precise, and no more than that.
void refine(GenericType& erased, GenericType generic) {
  if (isReference(erased.descriptor[0]) && isReference(generic.descriptor[0])) erased = std::move(generic);
}

void addUsersOf(const GenericType& type, std::vector<const RuntimeClass*>& users) {
  if (!type.user->space->isPermanent() && std::find(users.begin(), users.end(), type.user) == users.end()) {
    users.push_back(type.user);
  }
  for (const GenericType& argument : type.arguments) addUsersOf(argument, users);
}

}  // namespace

GenericMethod genericTypesOf(const RuntimeMethod& method, const RuntimeClass& receiver, const GenericTypes& arguments) {
  const RuntimeClass& owner = *method.owner;
  GenericMethod types{{}, {std::string(returnType(method.descriptor())), &owner}};
  for (const std::string_view each : parameterTypes(method.descriptor()))
    types.parameters.push_back({std::string(each), &owner});
  if (method.info->attributesAt == 0 || owner.file.keepWhole().signature(method.info->attributesAt).empty())
    return types;
  try {
    SignatureReader reader(owner, argumentsOfSupertype(&receiver, arguments, owner));
    reader.moveTo(method.info->attributesAt);
    reader.readTypeParameters({});
    GenericTypes parameters;
    if (!reader.skip('(')) return types;
    while (!reader.skip(')')) parameters.push_back(reader.readType());
    if (parameters.size() > types.parameters.size()) return types;
    refine(types.result, reader.readType());
    // The signature of an inner class's constructor leaves out the parameters that the compiler has put first.
    auto erased = types.parameters.end() - static_cast<std::ptrdiff_t>(parameters.size());
    for (GenericType& parameter : parameters) refine(*erased++, std::move(parameter));
  } catch (const SignatureReader::Malformed&) {  // NOLINT(bugprone-empty-catch): the descriptor will do
  }
  return types;
}

GenericType genericTypeOf(const RuntimeField& field, const RuntimeClass& receiver, const GenericTypes& arguments) {
  GenericType type{std::string(field.descriptor()), field.owner};
  try {
    SignatureReader reader(*field.owner, argumentsOfSupertype(&receiver, arguments, *field.owner));
    if (reader.moveTo(field.info->attributesAt)) refine(type, reader.readType());
  } catch (const SignatureReader::Malformed&) {  // NOLINT(bugprone-empty-catch): the descriptor will do
  }
  return type;
}

std::string describeShape(const RuntimeMethod& method, const GenericMethod& types) {
  std::string parameters;
  for (const GenericType& each : types.parameters)
    parameters += concat(parameters.empty() ? "" : ", ", sourceName(each.descriptor));
  return concat(sourceName(types.result.descriptor), ' ', modifiedToUtf8(method.name()), '(', parameters, ')');
}

void addUsers(const GenericMethod& types, std::vector<const RuntimeClass*>& users) {
  for (const GenericType& parameter : types.parameters) addUsersOf(parameter, users);
  addUsersOf(types.result, users);
}

}  // namespace classload::vm
