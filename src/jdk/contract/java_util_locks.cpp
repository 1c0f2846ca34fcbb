#include "jdk/contract/contract.hpp"

// The members that C++ relies on in java.util.concurrent.locks.
namespace classload::vm::contract {

void declareLockMembers(Contract& contract) {
  contract.use("java/util/concurrent/locks/AbstractQueuedSynchronizer",
               {field("tail", "Ljava/util/concurrent/locks/AbstractQueuedSynchronizer$Node;"),
                method("cancelAcquire", "(Ljava/util/concurrent/locks/AbstractQueuedSynchronizer$Node;ZZ)I")});
  contract.use("java/util/concurrent/locks/AbstractQueuedSynchronizer$Node",
               {field("prev", "Ljava/util/concurrent/locks/AbstractQueuedSynchronizer$Node;"),
                field("waiter", "Ljava/lang/Thread;"), method("getAndUnsetStatus", "(I)I")});
  contract.use("java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionNode",
               {field("nextWaiter", "Ljava/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionNode;")});
  contract.use("java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject",
               {field("firstWaiter", "Ljava/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionNode;"),
                field("this$0", "Ljava/util/concurrent/locks/AbstractQueuedSynchronizer;")});
  contract.use("java/util/concurrent/locks/AbstractQueuedLongSynchronizer",
               {field("tail", "Ljava/util/concurrent/locks/AbstractQueuedLongSynchronizer$Node;"),
                method("cancelAcquire", "(Ljava/util/concurrent/locks/AbstractQueuedLongSynchronizer$Node;ZZ)I")});
  contract.use("java/util/concurrent/locks/AbstractQueuedLongSynchronizer$Node",
               {field("prev", "Ljava/util/concurrent/locks/AbstractQueuedLongSynchronizer$Node;"),
                field("waiter", "Ljava/lang/Thread;"), method("getAndUnsetStatus", "(I)I")});
  contract.use("java/util/concurrent/locks/AbstractQueuedLongSynchronizer$ConditionNode",
               {field("nextWaiter", "Ljava/util/concurrent/locks/AbstractQueuedLongSynchronizer$ConditionNode;")});
  contract.use("java/util/concurrent/locks/AbstractQueuedLongSynchronizer$ConditionObject",
               {field("firstWaiter", "Ljava/util/concurrent/locks/AbstractQueuedLongSynchronizer$ConditionNode;"),
                field("this$0", "Ljava/util/concurrent/locks/AbstractQueuedLongSynchronizer;")});
  contract.use("java/util/concurrent/locks/StampedLock",
               {field("tail", "Ljava/util/concurrent/locks/StampedLock$Node;"),
                method("cancelAcquire", "(Ljava/util/concurrent/locks/StampedLock$Node;Z)J", upTo(21)),
                method("cancelAcquire", "(Ljava/util/concurrent/locks/StampedLock$Node;)V", since(25))});
  contract.use("java/util/concurrent/locks/StampedLock$Node",
               {field("prev", "Ljava/util/concurrent/locks/StampedLock$Node;"), field("waiter", "Ljava/lang/Thread;")});
}

}  // namespace classload::vm::contract
