#include "jdk/contract/contract.hpp"

namespace classload::vm {

Contract jdkContract() {
  Contract whole;
  for (const auto declare :
       {contract::declareLangMembers, contract::declareModuleMembers, contract::declareInvokeMembers,
        contract::declareReflectionMembers, contract::declareIoMembers, contract::declareManagementMembers,
        contract::declareNetMembers, contract::declareSecurityMembers, contract::declareUtilMembers,
        contract::declareInternalMembers, contract::declareLeftoverMembers, contract::declareInstrumentMembers,
        contract::declareProcessMembers}) {
    declare(whole);
  }
  return whole;
}

}  // namespace classload::vm
