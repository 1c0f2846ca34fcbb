#include "jdk/contract/contract.hpp"

// The members that C++ relies on to remove what the JDK holds of a plug-in; see jdk/plugins/leftovers/.
namespace classload::vm::contract {
namespace {

void declareThreadLeftovers(Contract& contract) {
  contract.use("java/lang/Thread", {field("threadLocals", "Ljava/lang/ThreadLocal$ThreadLocalMap;"),
                                    field("inheritableThreadLocals", "Ljava/lang/ThreadLocal$ThreadLocalMap;"),
                                    field("uncaughtExceptionHandler", "Ljava/lang/Thread$UncaughtExceptionHandler;")});
  contract.use("java/lang/Thread$FieldHolder", {field("task", "Ljava/lang/Runnable;", since(21))});
  contract.use("java/lang/ThreadGroup",
               {field("groups", "[Ljava/lang/ThreadGroup;"), method("remove", "(Ljava/lang/ThreadGroup;)V", upTo(17))});
  contract.use("java/lang/ThreadLocal$SuppliedThreadLocal", {field("supplier", "Ljava/util/function/Supplier;")});
  contract.use("java/lang/ThreadLocal$ThreadLocalMap",
               {field("table", "[Ljava/lang/ThreadLocal$ThreadLocalMap$Entry;")});
  contract.use("java/lang/ThreadLocal$ThreadLocalMap$Entry", {field("value", "Ljava/lang/Object;")});
}

void declareTaskLeftovers(Contract& contract) {
  contract.use("java/util/TaskQueue", {field("queue", "[Ljava/util/TimerTask;"), field("size", "I"),
                                       method("quickRemove", "(I)V"), method("heapify", "()V")});
  contract.use("java/util/TimerTask", {field("state", "I")});
  contract.use("java/util/concurrent/CompletableFuture$AsyncRun",
               {field("fn", "Ljava/lang/Runnable;"), field("dep", "Ljava/util/concurrent/CompletableFuture;")});
  contract.use(
      "java/util/concurrent/CompletableFuture$AsyncSupply",
      {field("fn", "Ljava/util/function/Supplier;"), field("dep", "Ljava/util/concurrent/CompletableFuture;")});
  contract.use("java/util/concurrent/CompletableFuture$UniApply", {field("fn", "Ljava/util/function/Function;")});
  contract.use(
      "java/util/concurrent/CompletableFuture$UniCompletion",
      {field("executor", "Ljava/util/concurrent/Executor;"), field("dep", "Ljava/util/concurrent/CompletableFuture;")});
  contract.use("java/util/concurrent/DelayScheduler$ScheduledForkJoinTask",
               {field("runnable", "Ljava/lang/Runnable;", since(25)),
                field("callable", "Ljava/util/concurrent/Callable;", since(25))});
  contract.use("java/util/concurrent/Executors",
               {staticMethod("defaultThreadFactory", "()Ljava/util/concurrent/ThreadFactory;")});
  contract.use("java/util/concurrent/ForkJoinPool$WorkQueue", {field("array", "[Ljava/util/concurrent/ForkJoinTask;")});
  contract.use("java/util/concurrent/ForkJoinTask", {field("status", "I")});
  contract.use("java/util/concurrent/ForkJoinTask$AdaptedCallable",
               {field("callable", "Ljava/util/concurrent/Callable;")});
  contract.use("java/util/concurrent/ForkJoinTask$RunnableExecuteAction", {field("runnable", "Ljava/lang/Runnable;")});
  contract.use("java/util/concurrent/Future", {method("cancel", "(Z)Z"), method("isCancelled", "()Z")});
  contract.use("java/util/concurrent/FutureTask", {field("callable", "Ljava/util/concurrent/Callable;")});
  contract.use("java/util/concurrent/ScheduledThreadPoolExecutor$ScheduledFutureTask",
               {field("this$0", "Ljava/util/concurrent/ScheduledThreadPoolExecutor;")});
  contract.use("java/util/concurrent/ThreadPoolExecutor",
               {field("workQueue", "Ljava/util/concurrent/BlockingQueue;"),
                field("threadFactory", "Ljava/util/concurrent/ThreadFactory;"),
                field("handler", "Ljava/util/concurrent/RejectedExecutionHandler;"),
                staticField("defaultHandler", "Ljava/util/concurrent/RejectedExecutionHandler;"),
                method("remove", "(Ljava/lang/Runnable;)Z"), method("isShutdown", "()Z")});
  contract.use("jdk/internal/ref/PhantomCleanable",
               {field("prev", "Ljdk/internal/ref/PhantomCleanable;", upTo(21)),
                field("node", "Ljdk/internal/ref/CleanerImpl$CleanableList$Node;", since(25).orBackported())});
  contract.use("jdk/internal/ref/CleanerImpl$PhantomCleanableRef", {field("action", "Ljava/lang/Runnable;")});
}

void declareRegistryLeftovers(Contract& contract) {
  contract.use("com/sun/jmx/interceptor/DefaultMBeanServerInterceptor",
               {field("repository", "Lcom/sun/jmx/mbeanserver/Repository;"),
                method("unregisterMBean", "(Ljavax/management/ObjectName;)V"),
                method("unregisterFromRepository",
                       "(Ljava/lang/Object;Ljavax/management/DynamicMBean;Ljavax/management/ObjectName;)"
                       "Lcom/sun/jmx/interceptor/DefaultMBeanServerInterceptor$ResourceContext;")});
  contract.use("com/sun/jmx/mbeanserver/NamedObject",
               {field("name", "Ljavax/management/ObjectName;"), field("object", "Ljavax/management/DynamicMBean;")});
  contract.use("com/sun/jmx/mbeanserver/Repository",
               {method("retrieve", "(Ljavax/management/ObjectName;)Ljavax/management/DynamicMBean;")});
  contract.use("java/security/Provider", {field("name", "Ljava/lang/String;")});
  contract.use("java/security/Security", {staticMethod("getProvider", "(Ljava/lang/String;)Ljava/security/Provider;"),
                                          staticMethod("removeProvider", "(Ljava/lang/String;)V")});
  contract.use("java/sql/DriverAction", {method("deregister", "()V")});
  contract.use("java/sql/DriverInfo", {field("driver", "Ljava/sql/Driver;"), field("da", "Ljava/sql/DriverAction;")});
  contract.use("java/sql/DriverManager",
               {staticField("registeredDrivers", "Ljava/util/concurrent/CopyOnWriteArrayList;"),
                staticField("lockForInitDrivers", "Ljava/lang/Object;"), staticField("driversInitialized", "Z")});
  contract.use("java/util/concurrent/CopyOnWriteArrayList",
               {field("lock", "Ljava/lang/Object;"), field("array", "[Ljava/lang/Object;")});
  contract.use("javax/imageio/spi/SubRegistry",
               {field("map", "Ljava/util/Map;"), method("deregisterServiceProvider", "(Ljava/lang/Object;)Z")});
  contract.use("javax/management/NotificationBroadcasterSupport", {field("listenerList", "Ljava/util/List;")});
  contract.use("javax/management/NotificationBroadcasterSupport$ListenerInfo",
               {field("listener", "Ljavax/management/NotificationListener;"),
                field("filter", "Ljavax/management/NotificationFilter;"), field("handback", "Ljava/lang/Object;")});
  contract.use("javax/management/ObjectName", {field("_canonicalName", "Ljava/lang/String;")});
  contract.use(
      "sun/management/NotificationEmitterSupport",
      {field("listenerList", "Ljava/util/List;"),
       method("removeNotificationListener",
              "(Ljavax/management/NotificationListener;Ljavax/management/NotificationFilter;Ljava/lang/Object;)V")});
  contract.use("sun/management/NotificationEmitterSupport$ListenerInfo",
               {field("listener", "Ljavax/management/NotificationListener;"),
                field("filter", "Ljavax/management/NotificationFilter;"), field("handback", "Ljava/lang/Object;")});
  contract.use("sun/security/jca/ProviderList", {field("configs", "[Lsun/security/jca/ProviderConfig;")});
}

void declareLoggingLeftovers(Contract& contract) {
  contract.use("java/util/logging/ErrorManager", {method("<init>", "()V")});
  contract.use(
      "java/util/logging/Handler",
      {field("filter", "Ljava/util/logging/Filter;"), field("formatter", "Ljava/util/logging/Formatter;"),
       field("logLevel", "Ljava/util/logging/Level;"), field("errorManager", "Ljava/util/logging/ErrorManager;"),
       method("flush", "()V"), method("close", "()V")});
  contract.use("java/util/logging/Level", {field("name", "Ljava/lang/String;"), field("value", "I")});
  contract.use("java/util/logging/LogManager", {field("listeners", "Ljava/util/Map;"),
                                                method("removeConfigurationListener", "(Ljava/lang/Runnable;)V")});
  contract.use(
      "java/util/logging/Logger",
      {field("config", "Ljava/util/logging/Logger$ConfigurationData;"), field("name", "Ljava/lang/String;"),
       field("parent", "Ljava/util/logging/Logger;"), field("loggerBundle", "Ljava/util/logging/Logger$LoggerBundle;"),
       staticField("NO_RESOURCE_BUNDLE", "Ljava/util/logging/Logger$LoggerBundle;"),
       method("doSetParent", "(Ljava/util/logging/Logger;)V")});
  contract.use("java/util/logging/Logger$ConfigurationData",
               {field("handlers", "Ljava/util/concurrent/CopyOnWriteArrayList;"),
                field("filter", "Ljava/util/logging/Filter;"), field("levelObject", "Ljava/util/logging/Level;")});
  contract.use("java/util/logging/MemoryHandler", {field("target", "Ljava/util/logging/Handler;")});
  contract.use("java/util/logging/SimpleFormatter", {method("<init>", "()V")});
  contract.use("java/util/logging/StreamHandler", {field("output", "Ljava/io/OutputStream;")});
}

void declareCacheLeftovers(Contract& contract) {
  contract.use("java/beans/ThreadGroupContext",
               {field("beanInfoCache", "Ljava/util/Map;"), method("removeBeanInfo", "(Ljava/lang/Class;)V")});
  contract.use("java/lang/Class", {field("classValueMap", "Ljava/lang/ClassValue$ClassValueMap;")});
  contract.use("java/lang/ClassValue$ClassValueMap",
               {field("cacheArray", "[Ljava/lang/ClassValue$Entry;"), method("sizeCache", "(I)V")});
  contract.use("java/lang/Throwable", {method("getOurStackTrace", "()[Ljava/lang/StackTraceElement;")});
  contract.use("java/lang/invoke/MethodHandle", {field("asTypeCache", "Ljava/lang/invoke/MethodHandle;")});
  contract.use("java/util/HashMap$Node", {field("key", "Ljava/lang/Object;"), field("value", "Ljava/lang/Object;"),
                                          field("next", "Ljava/util/HashMap$Node;")});
  contract.use("java/util/Hashtable$Entry", {field("key", "Ljava/lang/Object;"), field("value", "Ljava/lang/Object;"),
                                             field("next", "Ljava/util/Hashtable$Entry;")});
  contract.use("java/util/Properties",
               {field("map", "Ljava/util/concurrent/ConcurrentHashMap;"), field("defaults", "Ljava/util/Properties;")});
  contract.use("java/util/WeakHashMap", {field("table", "[Ljava/util/WeakHashMap$Entry;")});
  contract.use("java/util/WeakHashMap$Entry",
               {field("value", "Ljava/lang/Object;"), field("next", "Ljava/util/WeakHashMap$Entry;")});
  contract.use("java/util/concurrent/ConcurrentHashMap$Node",
               {field("key", "Ljava/lang/Object;"), field("val", "Ljava/lang/Object;"),
                field("next", "Ljava/util/concurrent/ConcurrentHashMap$Node;")});
  contract.use("java/util/concurrent/ConcurrentHashMap$TreeBin",
               {field("first", "Ljava/util/concurrent/ConcurrentHashMap$TreeNode;")});
  contract.use("java/util/zip/ZipFile", {method("getName", "()Ljava/lang/String;")});
  contract.use("sun/net/spi/DefaultProxySelector", {method("<init>", "()V")});
  contract.use("jdk/nio/zipfs/ZipFileSystem", {field("isOpen", "Z")});
  contract.use("jdk/nio/zipfs/ZipFileSystemProvider", {field("filesystems", "Ljava/util/Map;")});
  contract.use("sun/net/www/protocol/jar/JarFileFactory",
               {staticField("urlCache", "Ljava/util/HashMap;"), method("close", "(Ljava/util/jar/JarFile;)V")});
}

}  // namespace

void declareLeftoverMembers(Contract& contract) {
  declareThreadLeftovers(contract);
  declareTaskLeftovers(contract);
  declareRegistryLeftovers(contract);
  declareLoggingLeftovers(contract);
  declareCacheLeftovers(contract);
}

}  // namespace classload::vm::contract
