#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "jdk/contract/versions.hpp"

// The contract lists the JDK's fields and methods that C++ looks up by name. Each file here declares those of a few
// packages, and test/project/jdk-contract fails for a look-up that none declares.
// The methods that C++ implements or replaces are declared where they are bound: see jdk/natives.hpp.
namespace classload::vm {

struct JdkMember {
  std::string_view name;
  std::string_view descriptor;
  Versions versions{};
  bool isStatic = false;
  /// Whether the C++ code works without it.
  bool isOptional = false;

  bool isMethod() const { return descriptor.starts_with('('); }
};

class Contract {
 public:
  struct Class {
    std::string_view name;
    /// Only those that the class itself declares.
    std::vector<JdkMember> members;
    bool isEssential;
  };

  /// Declares members that ordinary programs need. A JDK that lacks one of them is refused.
  void require(std::string_view className, std::initializer_list<JdkMember> members) {
    classes_.push_back({className, members, true});
  }
  /// Declares members that one feature needs. On a JDK that lacks one, that feature throws a LinkageError.
  void use(std::string_view className, std::initializer_list<JdkMember> members) {
    classes_.push_back({className, members, false});
  }

  const std::vector<Class>& classes() const { return classes_; }

 private:
  std::vector<Class> classes_;
};

/// Builds the whole contract. A Runtime on a tested JDK never does.
Contract jdkContract();

namespace contract {

constexpr JdkMember field(std::string_view name, std::string_view descriptor, Versions versions = {}) {
  return {name, descriptor, versions};
}
constexpr JdkMember staticField(std::string_view name, std::string_view descriptor, Versions versions = {}) {
  return {name, descriptor, versions, true};
}
constexpr JdkMember method(std::string_view name, std::string_view descriptor, Versions versions = {}) {
  return {name, descriptor, versions};
}
constexpr JdkMember staticMethod(std::string_view name, std::string_view descriptor, Versions versions = {}) {
  return {name, descriptor, versions, true};
}
/// Marks a member that the C++ code uses only where it exists.
constexpr JdkMember ifPresent(JdkMember member) {
  member.isOptional = true;
  return member;
}

void declareLangMembers(Contract& contract);
void declareModuleMembers(Contract& contract);
void declareInstrumentMembers(Contract& contract);
void declareInvokeMembers(Contract& contract);
void declareReflectionMembers(Contract& contract);
void declareIoMembers(Contract& contract);
void declareManagementMembers(Contract& contract);
void declareNetMembers(Contract& contract);
void declareSecurityMembers(Contract& contract);
void declareUtilMembers(Contract& contract);
void declareFirstUseMembers(Contract& contract);
void declareEndingMembers(Contract& contract);
void declareCollectionMembers(Contract& contract);
void declareLockMembers(Contract& contract);
void declareInternalMembers(Contract& contract);
void declareLeftoverMembers(Contract& contract);
void declareProcessMembers(Contract& contract);

}  // namespace contract
}  // namespace classload::vm
