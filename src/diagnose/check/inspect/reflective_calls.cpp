#include "diagnose/check/inspect/reflective_calls.hpp"

#include <algorithm>
#include <utility>

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/error_handlers.hpp"
#include "diagnose/check/inspect/annotation_values.hpp"
#include "diagnose/check/inspect/call_severity.hpp"
#include "diagnose/check/inspect/jdk_limits.hpp"
#include "loader/class_access.hpp"
#include "loader/loaders.hpp"
#include "loader/modules.hpp"

namespace classload::vm {
namespace {

/// The members that a lookup may find, going by its name and its number of parameters, and the class that declares
/// them.
struct NamedMembers {
  const RuntimeClass* owner = nullptr;
  std::vector<AccessFlags> flags{};
};

NamedMembers membersNamedBy(const RuntimeClass& type, const KnownValue& value) {
  std::vector<const RuntimeClass*> owners{&type};
  if (value.isPublicOnly && value.member != "<init>") {
    owners.insert(owners.end(), type.lineage.rbegin() + 1, type.lineage.rend());
    owners.insert(owners.end(), type.allInterfaces.begin(), type.allInterfaces.end());
  }
  for (const RuntimeClass* owner : owners) {
    NamedMembers found{owner};
    const auto gather = [&](const auto& members) {
      for (const auto& member : members) {
        if (member.name() != value.member || (value.isPublicOnly && !member.flags().isPublic())) continue;
        if (value.count < 0 || std::cmp_equal(parameterTypes(member.descriptor()).size(), value.count))
          found.flags.push_back(member.flags());
      }
    };
    value.kind == KnownValue::Kind::Field ? gather(owner->fields) : gather(owner->methods);
    if (!found.flags.empty()) return found;
  }
  return {};
}

class ReflectiveCallScan {
 public:
  ReflectiveCallScan(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step)
      : inspector_(inspector), method_(method), step_(step) {}

  void run() const {
    const KnownValue& first = step_.operands[0];
    const std::string_view name = step_.member.name;
    if (step_.result.kind == Kind::Class) return scanClassName();
    if (step_.result.kind >= Kind::Field) return scanMemberName();
    if (first.kind >= Kind::Field && name == "setAccessible" && step_.operands.back().count != 0)
      return scanOpening(first);
    if (first.kind == Kind::Text && name == "valueOf" && step_.result.name == step_.owner) return scanEnumName(first);
  }

 private:
  using Kind = KnownValue::Kind;

  Use use() const { return useOf(method_, step_.offset); }

  /// A handler that throws something else for a failed lookup mostly words it for a user who lacks a library.
  void weighLookup(Problem& problem) const {
    weighFailedCall(inspector_.mutator, method_, step_, problem);
    problem.isReflective |= isUnderHandlerFor(inspector_.mutator, method_, step_.offset, problem.error);
  }

  void scanClassName() const {
    const bool isForName = step_.member.name == "forName";
    const Kind loader = !isForName                   ? step_.operands[0].kind
                        : step_.operands.size() == 1 ? Kind::OwnLoader
                                                     : step_.operands.back().kind;
    if (loader != Kind::OwnLoader && loader != Kind::UsualLoader) return;
    const std::string name = slashed(step_.result.name);
    if (!isValidClassName(name) || name.starts_with('[')) return;
    const JavaException* failure = inspector_.load(name).failure;
    if (failure == nullptr) return;
    Problem& problem = inspector_.addUnloadable(name, *failure, use(), "java.lang.ClassNotFoundException");
    problem.notes.push_back({"met by", isForName ? "Class.forName" : "ClassLoader.loadClass"});
    weighLookup(problem);
    // Another loader may have classes that this one lacks.
    problem.isReflective |= loader == Kind::UsualLoader;
  }

  const RuntimeClass* classOf(const KnownValue& value) const {
    const std::string name = slashed(value.name);
    return isValidClassName(name) && !name.starts_with('[') ? inspector_.load(name).type : nullptr;
  }

  std::string itemOf(const RuntimeClass& type, std::string_view member) const {
    return concat(type.binaryName(), '.', modifiedToUtf8(member));
  }

  bool isHidden(const NamedMembers& found, const KnownValue& value) const {
    return value.kind == Kind::Field && isHiddenFromReflection(inspector_, *found.owner, value.member);
  }

  void scanMemberName() const {
    const KnownValue& value = step_.result;
    const RuntimeClass* type = classOf(value);
    if (type == nullptr) return;
    const NamedMembers found = membersNamedBy(*type, value);
    if (found.owner != nullptr && !isHidden(found, value)) return;
    // Code that serves several releases of the JDK picks the member by a test.
    if (found.owner == nullptr && type->isJdkCode && step_.isGuarded) return;
    const std::string_view what = value.kind == Kind::Field ? "Field" : "Method";
    Problem& problem =
        inspector_.add(FindingKind::MissingMember, concat("java.lang.NoSuch", what, "Exception"),
                       found.owner != nullptr ? "the JDK hides it from reflection"
                                              : concat("Class.", step_.member.name, " finds no such member"),
                       itemOf(*type, value.member), use());
    problem.named = type;
    problem.notes.insert(problem.notes.begin(), {"resolved in", recordedPlaceOf(*type).text()});
    weighLookup(problem);
  }

  void scanEnumName(const KnownValue& text) const {
    if (step_.owner.starts_with("java/lang/") || step_.operands.size() != 1) return;
    const RuntimeClass* type = inspector_.load(step_.owner).type;
    if (type == nullptr || !type->flags.has(acc::kEnum) || hasEnumConstant(*type, text.name)) return;
    Problem& problem =
        inspector_.add(FindingKind::MissingMember, "java.lang.IllegalArgumentException",
                       "valueOf asks for this constant, which the enum lacks", itemOf(*type, text.name), use());
    problem.named = type;
    weighLookup(problem);
  }

  /// The rules are those of AccessibleObject.setAccessible.
  void scanOpening(const KnownValue& value) const {
    // Earlier releases open the JDK's packages to the class path, with a warning.
    constexpr int kClosedSince = 16;
    const RuntimeClass* type = classOf(value);
    const NamedMembers found = type != nullptr ? membersNamedBy(*type, value) : NamedMembers();
    if (found.owner == nullptr || isHidden(found, value)) return;
    const RuntimeClass& owner = *found.owner;
    const Module& home = moduleOf(owner);
    const Module& user = moduleOf(*method_.owner);
    const std::optional<JdkHome>& jdk = inspector_.mutator.world().get<Loaders>().settings().jdk;
    if (!jdk || !home.isNamed() || &home == &user || home.opens(owner.package->name, user)) return;
    if (jdk->feature < kClosedSince && home.isSystem() && (!user.isNamed() || jdk->feature < 9)) return;
    const auto isOpenToAll = [&](AccessFlags flags) {
      return flags.isPublic() || (flags.isProtected() && flags.isStatic() && method_.owner->isSubclassOf(owner));
    };
    // Of several overloads, the code may have asked for the public one.
    if (owner.flags.isPublic() && home.exports(owner.package->name, user) &&
        std::ranges::any_of(found.flags, isOpenToAll)) {
      return;
    }
    const std::string package = binaryName(owner.package->name);
    Problem& problem = inspector_.add(FindingKind::ClosedMember, "java.lang.reflect.InaccessibleObjectException",
                                      concat("module ", home.name(), " does not open ", package, " to ",
                                             user.isNamed() ? "module " + user.name() : "the class path"),
                                      itemOf(owner, value.member), use());
    problem.named = &owner;
    if (canFlagsName(home) && canFlagsName(user)) {
      problem.notes.push_back({"run with", concat("--add-opens ", home.name(), '/', package, '=',
                                                  user.isNamed() ? user.name() : "ALL-UNNAMED")});
    }
    weighFailedCall(inspector_.mutator, method_, step_, problem);
  }

  const Inspector& inspector_;
  const RuntimeMethod& method_;
  const FlowStep& step_;
};

}  // namespace

void inspectReflectiveCall(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step) {
  if (!step.operands.empty()) ReflectiveCallScan(inspector, method, step).run();
}

}  // namespace classload::vm
