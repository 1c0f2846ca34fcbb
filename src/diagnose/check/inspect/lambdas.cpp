#include "diagnose/check/inspect/lambdas.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "diagnose/check/error_handlers.hpp"
#include "diagnose/check/inspect/jdk_limits.hpp"
#include "link/member_lookup.hpp"

namespace classload::vm {
namespace {

/// The arguments of LambdaMetafactory.
struct LambdaShape {
  /// The interface that the call site gives, and then any markers.
  std::vector<std::string_view> interfaces;
  /// The descriptors under which the lambda has its method: the interface's, and then any bridges.
  std::vector<std::string_view> descriptors;
  MethodHandleRef implementation;
  /// The method's descriptor with the type arguments filled in.
  std::string_view instantiated;
};

/// Reads what altMetafactory takes beyond the first three arguments.
void readMarkersAndBridges(const ConstantPool& pool, std::span<const std::uint16_t> rest, LambdaShape& shape) {
  constexpr std::uint32_t kHasMarkers = 2;
  constexpr std::uint32_t kHasBridges = 4;
  const auto take = [&](Tag tag) -> std::uint16_t {
    if (rest.empty() || pool.tag(rest.front()) != tag) return 0;
    return std::exchange(rest, rest.subspan(1)).front();
  };
  const auto takeNumber = [&] {
    const std::uint16_t index = take(Tag::Integer);
    return index != 0 ? pool.bits32(index) : 0;
  };
  const std::uint32_t flags = takeNumber();
  if ((flags & kHasMarkers) != 0 && takeNumber() != 0) {
    while (const std::uint16_t index = take(Tag::Class)) shape.interfaces.push_back(pool.className(index));
  }
  if ((flags & kHasBridges) != 0 && takeNumber() != 0) {
    while (const std::uint16_t index = take(Tag::MethodType)) shape.descriptors.push_back(pool.methodType(index));
  }
}

std::optional<LambdaShape> lambdaShapeOf(const ClassFile& file, const FlowStep& step) {
  const ConstantPool& pool = file.pool;
  const BootstrapMethod bootstrap = file.bootstrapMethod(pool.first(step.index));
  const std::vector<std::uint16_t>& arguments = bootstrap.arguments;
  const std::string_view made = returnType(step.member.descriptor);
  const std::uint16_t factory = pool.methodHandle(bootstrap.methodHandle).memberIndex;
  if (pool.className(pool.first(factory)) != "java/lang/invoke/LambdaMetafactory" || made[0] != 'L' ||
      arguments.size() < 3 || pool.tag(arguments[0]) != Tag::MethodType ||
      pool.tag(arguments[1]) != Tag::MethodHandle || pool.tag(arguments[2]) != Tag::MethodType) {
    return std::nullopt;
  }
  LambdaShape shape{{classNameOf(made)},
                    {pool.methodType(arguments[0])},
                    pool.methodHandle(arguments[1]),
                    pool.methodType(arguments[2])};
  readMarkersAndBridges(pool, std::span(arguments).subspan(3), shape);
  return shape;
}

class LambdaScan {
 public:
  LambdaScan(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step, const LambdaShape& shape)
      : inspector_(inspector), method_(method), step_(step), shape_(shape) {}

  void run() {
    for (const std::string_view name : shape_.interfaces) {
      const RuntimeClass* type = inspector_.load(name).type;
      if (type == nullptr) return;  // the scan of the references reports that
      if (!type->isInterface()) return refuse(*type, "a lambda implements it, but it is no interface");
      if (type->file.outline().isSealed) {
        Problem& problem = inspector_.add(FindingKind::IncompatibleChange, "java.lang.IncompatibleClassChangeError",
                                          "a lambda implements it, but it is sealed", type->binaryName(), use());
        problem.named = type;
        return;
      }
      interfaces_.push_back(type);
    }
    scanParameters();
    for (const RuntimeClass* type : interfaces_) {
      if (type->isJdkCode) continue;
      scanMethodsOf(*type);
      for (const RuntimeClass* inherited : type->allInterfaces) scanMethodsOf(*inherited);
    }
  }

 private:
  Use use() const { return useOf(method_, step_.offset); }

  /// What the lambda captures, and then what it is called with, must fit the method that it stands for.
  void scanParameters() {
    const ReferenceKind kind = shape_.implementation.kind;
    if (kind < ReferenceKind::InvokeVirtual) return;
    const ConstantPool& pool = method_.owner->file.keepWhole().pool;
    const MemberRef target = pool.member(shape_.implementation.memberIndex);
    std::vector<std::string_view> wanted;
    if (kind != ReferenceKind::InvokeStatic && kind != ReferenceKind::NewInvokeSpecial)
      wanted.push_back(pool.className(target.classIndex));
    const auto nameIn = [](std::string_view type) { return type[0] == 'L' ? classNameOf(type) : std::string_view(); };
    for (const std::string_view type : parameterTypes(target.descriptor)) wanted.push_back(nameIn(type));
    std::size_t position = 0;
    for (const std::string_view descriptor : {step_.member.descriptor, shape_.instantiated}) {
      for (const std::string_view type : parameterTypes(descriptor)) {
        if (position < wanted.size()) requireSubtype(nameIn(type), wanted[position++]);
      }
    }
  }

  void requireSubtype(std::string_view givenName, std::string_view wantedName) {
    if (givenName.empty() || wantedName.empty() || givenName == wantedName) return;
    const RuntimeClass* given = inspector_.load(givenName).type;
    const RuntimeClass* wanted = inspector_.load(wantedName).type;
    if (given == nullptr || wanted == nullptr || given->isSubtypeOf(*wanted)) return;
    refuse(*given, concat("a method reference takes it as a ", wanted->binaryName(), ", which it is not"));
  }

  void refuse(const RuntimeClass& type, std::string reason) {
    inspector_
        .add(FindingKind::IncompatibleChange, "java.lang.BootstrapMethodError", std::move(reason), type.binaryName(),
             use())
        .named = &type;
  }

  void scanMethodsOf(const RuntimeClass& owner) {
    for (const RuntimeMethod& declared : owner.methods) {
      if (!declared.flags().isAbstract() || isImplemented(declared)) continue;
      const NameAndType member{declared.name(), declared.descriptor()};
      const std::string has = nameOfMember(*interfaces_.front(), {step_.member.name, shape_.descriptors.front()});
      Problem& problem = inspector_.add(FindingKind::UnimplementedMethod, "java.lang.AbstractMethodError",
                                        concat("a lambda implements only ", has, ", which returns ",
                                               sourceName(returnType(shape_.descriptors.front()))),
                                        nameOfMember(owner, member), use());
      problem.step = Problem::Step::Selection;
      problem.named = &owner;
      problem.member = member;
      problem.notes.insert(problem.notes.begin(), {"declared in", recordedPlaceOf(owner).text()});
    }
  }

  bool isImplemented(const RuntimeMethod& declared) const {
    const std::string_view name = declared.name();
    const std::string_view descriptor = declared.descriptor();
    if (name == step_.member.name && std::ranges::count(shape_.descriptors, descriptor) != 0) return true;
    const RuntimeMethod* ofObject = declared.owner->superclass->findMethod(name, descriptor);
    if (ofObject != nullptr && ofObject->flags().isPublic()) return true;
    return std::ranges::any_of(interfaces_, [&](const RuntimeClass* type) {
      if (const RuntimeMethod* own = type->findMethod(name, descriptor)) return !own->flags().isAbstract();
      return std::ranges::any_of(maximallySpecificMethods(*type, name, descriptor),
                                 [](const RuntimeMethod* inherited) { return !inherited->flags().isAbstract(); });
    });
  }

  const Inspector& inspector_;
  const RuntimeMethod& method_;
  const FlowStep& step_;
  const LambdaShape& shape_;
  std::vector<const RuntimeClass*> interfaces_;
};

/// A method reference is judged as a call of its method.
void inspectReferredMethod(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step,
                           const MethodHandleRef& referred) {
  if (referred.kind < ReferenceKind::InvokeVirtual || referred.kind == ReferenceKind::InvokeInterface) return;
  const ConstantPool& pool = method.owner->file.keepWhole().pool;
  const MemberRef target = pool.member(referred.memberIndex);
  inspectJdkCall(inspector, method,
                 {.opcode = step.opcode,
                  .offset = step.offset,
                  .index = referred.memberIndex,
                  .owner = pool.className(target.classIndex),
                  .member = {target.name, target.descriptor},
                  .isGuarded = step.isGuarded});
}

}  // namespace

void inspectLambda(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step) {
  const std::optional<LambdaShape> shape = lambdaShapeOf(method.owner->file.keepWhole(), step);
  if (!shape) return;
  const std::size_t before = inspector.problems.size();
  LambdaScan(inspector, method, step, *shape).run();
  for (Problem& problem : std::span(inspector.problems).subspan(before)) {
    // A missing method fails where it is called, not where the lambda is made.
    problem.isHandled = problem.step != Problem::Step::Selection &&
                        isUnderHandlerFor(inspector.mutator, method, step.offset, problem.error);
  }
  inspectReferredMethod(inspector, method, step, shape->implementation);
}

}  // namespace classload::vm
