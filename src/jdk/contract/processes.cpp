#include "jdk/contract/contract.hpp"

// The members that child processes and WatchService rely on.
namespace classload::vm::contract {

void declareProcessMembers(Contract& contract) {
  contract.use("java/lang/ProcessHandleImpl",
               {staticField("processReaperExecutor", "Ljava/util/concurrent/Executor;")});
  contract.use("java/util/concurrent/ThreadPoolExecutor", {field("keepAliveTime", "J")});
  contract.use("java/lang/ProcessHandleImpl$Info",
               {field("command", "Ljava/lang/String;"), field("commandLine", "Ljava/lang/String;"),
                field("arguments", "[Ljava/lang/String;"), field("startTime", "J"), field("totalTime", "J"),
                field("user", "Ljava/lang/String;")});
  contract.use("java/io/PrintStream", {method("write", "([BII)V"), method("checkError", "()Z")});

  contract.use("java/lang/Thread", {field("target", "Ljava/lang/Runnable;", upTo(17))});
  contract.use("java/nio/file/Path", {method("toAbsolutePath", "()Ljava/nio/file/Path;")});
  contract.use("sun/nio/fs/LinuxWatchService$Poller",
               {field("watcher", "Lsun/nio/fs/LinuxWatchService;"), field("socketpair", "[I")});
}

}  // namespace classload::vm::contract
