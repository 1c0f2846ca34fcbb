#include "jdk/contract/contract.hpp"

// The members through which C++ ends a plug-in's threads, pools and Timers, runs its hooks and deletes its files.
namespace classload::vm::contract {

void declareEndingMembers(Contract& contract) {
  contract.use("java/io/DeleteOnExitHook", {staticField("files", "Ljava/util/LinkedHashSet;")});
  contract.use("java/io/File", {method("<init>", "(Ljava/lang/String;)V"), method("delete", "()Z")});
  contract.use("java/lang/ApplicationShutdownHooks", {staticField("hooks", "Ljava/util/IdentityHashMap;")});
  contract.use("java/lang/Thread", {field("inheritableThreadLocals", "Ljava/lang/ThreadLocal$ThreadLocalMap;"),
                                    method("start", "()V"), method("interrupt", "()V")});
  contract.use("java/util/HashSet", {method("add", "(Ljava/lang/Object;)Z"), method("clear", "()V")});
  contract.use("java/util/IdentityHashMap", {method("keySet", "()Ljava/util/Set;")});
  contract.use("java/util/LinkedHashSet", {method("<init>", "()V")});
  contract.use("java/util/TaskQueue", {method("clear", "()V")});
  contract.use("java/util/TimerThread",
               {field("queue", "Ljava/util/TaskQueue;"), field("newTasksMayBeScheduled", "Z")});
  contract.use("java/util/concurrent/ExecutorService",
               {method("isShutdown", "()Z"), method("shutdownNow", "()Ljava/util/List;")});
  contract.use("java/util/concurrent/Future", {method("cancel", "(Z)Z")});
}

}  // namespace classload::vm::contract
