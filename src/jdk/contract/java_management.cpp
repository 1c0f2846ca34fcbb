#include "jdk/contract/contract.hpp"

// The members that thread dumps and ThreadMXBean rely on.
namespace classload::vm::contract {

void declareManagementMembers(Contract& contract) {
  contract.use("java/lang/Thread", {field("parkBlocker", "Ljava/lang/Object;")});
  contract.use("java/util/concurrent/locks/AbstractOwnableSynchronizer",
               {field("exclusiveOwnerThread", "Ljava/lang/Thread;")});
  contract.use("java/lang/management/ThreadInfo",
               {method("<init>",
                       "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
                       "[Ljava/lang/Object;[I[Ljava/lang/Object;)V")});
  contract.use("sun/management/VMManagementImpl",
               {staticField("currentThreadCpuTimeSupport", "Z"), staticField("otherThreadCpuTimeSupport", "Z"),
                staticField("objectMonitorUsageSupport", "Z"), staticField("synchronizerUsageSupport", "Z")});
}

}  // namespace classload::vm::contract
