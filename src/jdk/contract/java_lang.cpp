#include "jdk/contract/contract.hpp"

// The members that C++ relies on in java.lang.
namespace classload::vm::contract {

void declareLangMembers(Contract& contract) {
  contract.require("java/lang/Object", {
                                           method("<init>", "()V"),
                                           method("equals", "(Ljava/lang/Object;)Z"),
                                           method("finalize", "()V"),
                                           method("hashCode", "()I"),
                                           method("toString", "()Ljava/lang/String;"),
                                       });
  contract.use("java/lang/ProcessEnvironment", {staticMethod("emptyEnvironment", "(I)Ljava/util/Map;")});
  contract.require("java/lang/String", {
                                           field("value", "[B"),
                                           field("hash", "I"),
                                           field("coder", "B"),
                                           method("getBytes", "()[B"),
                                           staticMethod("valueOf", "(F)Ljava/lang/String;"),
                                           staticMethod("valueOf", "(D)Ljava/lang/String;"),
                                       });
  contract.require("java/lang/Class",
                   {
                       field("name", "Ljava/lang/String;"),
                       field("classLoader", "Ljava/lang/ClassLoader;"),
                       field("module", "Ljava/lang/Module;"),
                       field("componentType", "Ljava/lang/Class;"),
                       field("classData", "Ljava/lang/Object;"),
                       ifPresent(field("protectionDomain", "Ljava/security/ProtectionDomain;", since(25))),
                       method("getSimpleName", "()Ljava/lang/String;"),
                   });
  contract.require(
      "java/lang/ClassLoader",
      {
          field("parent", "Ljava/lang/ClassLoader;"),
          field("name", "Ljava/lang/String;"),
          field("parallelLockMap", "Ljava/util/concurrent/ConcurrentHashMap;"),
          field("packages", "Ljava/util/concurrent/ConcurrentHashMap;"),
          field("defaultDomain", "Ljava/security/ProtectionDomain;"),
          field("unnamedModule", "Ljava/lang/Module;"),
          field("classAssertionStatus", "Ljava/util/Map;"),
          staticField("scl", "Ljava/lang/ClassLoader;"),
          method("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"),
          method("getResource", "(Ljava/lang/String;)Ljava/net/URL;"),
          method("getResources", "(Ljava/lang/String;)Ljava/util/Enumeration;"),
          method("findResource", "(Ljava/lang/String;)Ljava/net/URL;"),
          method("findResources", "(Ljava/lang/String;)Ljava/util/Enumeration;"),
          method("findLibrary", "(Ljava/lang/String;)Ljava/lang/String;"),
          method("desiredAssertionStatus", "(Ljava/lang/String;)Z"),
          staticMethod("defineClass1",
                       "(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/"
                       "String;)Ljava/lang/Class;"),
      });
  contract.require("java/lang/ClassLoader$ParallelLoaders", {staticMethod("register", "(Ljava/lang/Class;)Z")});
  contract.use("java/lang/AssertionStatusDirectives", {
                                                          field("classes", "[Ljava/lang/String;"),
                                                          field("classEnabled", "[Z"),
                                                          field("packages", "[Ljava/lang/String;"),
                                                          field("packageEnabled", "[Z"),
                                                          field("deflt", "Z"),
                                                          method("<init>", "()V"),
                                                      });
  contract.use("java/lang/Package",
               {method("<init>", "(Ljava/lang/String;Ljava/lang/Module;)V"),
                method("<init>",
                       "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/"
                       "String;Ljava/lang/String;Ljava/lang/String;Ljava/net/URL;Ljava/lang/ClassLoader;)V")});
  contract.require("java/lang/System",
                   {
                       staticField("props", "Ljava/util/Properties;"),
                       staticField("lineSeparator", "Ljava/lang/String;"),
                       staticField("in", "Ljava/io/InputStream;"),
                       staticField("out", "Ljava/io/PrintStream;"),
                       staticField("err", "Ljava/io/PrintStream;"),
                       staticField("bootLayer", "Ljava/lang/ModuleLayer;"),
                       ifPresent(staticField("initialIn", "Ljava/io/InputStream;", since(21))),
                       ifPresent(staticField("initialErr", "Ljava/io/PrintStream;", since(25))),
                       ifPresent(staticField("initialErrStream", "Ljava/io/PrintStream;", upTo(21))),
                       ifPresent(staticField("allowSecurityManager", "I", upTo(21))),
                       staticMethod("setJavaLangAccess", "()V"),
                   });
  contract.require("java/lang/VersionProps", {staticMethod("init", "(Ljava/util/Map;)V")});
  contract.use("java/lang/Runtime",
               {staticMethod("getRuntime", "()Ljava/lang/Runtime;"), method("availableProcessors", "()I")});
  contract.require("java/lang/Shutdown", {staticMethod("shutdown", "()V"), staticMethod("exit", "(I)V")});
  contract.require("java/lang/Thread",
                   {
                       field("name", "Ljava/lang/String;"),
                       field("tid", "J"),
                       field("eetop", "J"),
                       field("interrupted", "Z"),
                       field("contextClassLoader", "Ljava/lang/ClassLoader;"),
                       field("holder", "Ljava/lang/Thread$FieldHolder;", since(21)),
                       field("interruptLock", "Ljava/lang/Object;", since(21)),
                       field("blockerLock", "Ljava/lang/Object;", upTo(17)),
                       field("scopedValueBindings", "Ljava/lang/Object;", since(21)),
                       field("group", "Ljava/lang/ThreadGroup;", upTo(17)),
                       field("priority", "I", upTo(17)),
                       field("daemon", "Z", upTo(17)),
                       field("stackSize", "J", upTo(17)),
                       field("threadStatus", "I", upTo(17)),
                       field("inheritedAccessControlContext", "Ljava/security/AccessControlContext;", upTo(21)),
                       method("run", "()V"),
                       method("exit", "()V"),
                       method("dispatchUncaughtException", "(Ljava/lang/Throwable;)V"),
                   });
  contract.require("java/lang/Thread$FieldHolder", {
                                                       field("group", "Ljava/lang/ThreadGroup;", since(21)),
                                                       field("priority", "I", since(21)),
                                                       field("daemon", "Z", since(21)),
                                                       field("stackSize", "J", since(21)),
                                                       field("threadStatus", "I", since(21)),
                                                   });
  contract.use("java/lang/Thread$State", {staticField("BLOCKED", "Ljava/lang/Thread$State;")});
  contract.require("java/lang/ThreadGroup",
                   {
                       field("parent", "Ljava/lang/ThreadGroup;"),
                       method("<init>", "()V"),
                       method("<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V", since(21)),
                       method("<init>", "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V", upTo(21)),
                       method("addUnstarted", "()V", upTo(17)),
                       method("add", "(Ljava/lang/Thread;)V", upTo(17)),
                   });
  contract.require("java/lang/Throwable", {
                                              field("backtrace", "Ljava/lang/Object;"),
                                              field("depth", "I"),
                                              field("detailMessage", "Ljava/lang/String;"),
                                              field("cause", "Ljava/lang/Throwable;"),
                                              field("stackTrace", "[Ljava/lang/StackTraceElement;"),
                                              field("suppressedExceptions", "Ljava/util/List;"),
                                              staticField("UNASSIGNED_STACK", "[Ljava/lang/StackTraceElement;"),
                                              staticField("SUPPRESSED_SENTINEL", "Ljava/util/List;"),
                                              method("getMessage", "()Ljava/lang/String;"),
                                              method("printStackTrace", "()V"),
                                              method("getCause", "()Ljava/lang/Throwable;"),
                                              method("addSuppressed", "(Ljava/lang/Throwable;)V"),
                                          });
  contract.require("java/lang/NullPointerException", {field("extendedMessageState", "I")});
  contract.use("java/lang/BootstrapMethodError", {method("<init>", "(Ljava/lang/Throwable;)V")});
  contract.require("java/lang/StackTraceElement", {
                                                      field("declaringClass", "Ljava/lang/String;"),
                                                      field("methodName", "Ljava/lang/String;"),
                                                      field("fileName", "Ljava/lang/String;"),
                                                      field("lineNumber", "I"),
                                                      field("classLoaderName", "Ljava/lang/String;"),
                                                      field("moduleName", "Ljava/lang/String;"),
                                                      field("moduleVersion", "Ljava/lang/String;"),
                                                      field("format", "B"),
                                                  });
  contract.use("java/lang/StackWalker",
               {field("retainClassRef", "Z"), method("hasOption", "(Ljava/lang/StackWalker$Option;)Z")});
  contract.use("java/lang/StackWalker$Option",
               {
                   staticField("SHOW_HIDDEN_FRAMES", "Ljava/lang/StackWalker$Option;"),
                   staticField("SHOW_REFLECT_FRAMES", "Ljava/lang/StackWalker$Option;"),
                   staticField("DROP_METHOD_INFO", "Ljava/lang/StackWalker$Option;", since(25)),
               });
  contract.use("java/lang/StackFrameInfo", {
                                               field("bci", "I"),
                                               field("memberName", "Ljava/lang/Object;", upTo(21)),
                                               field("retainClassRef", "Z", upTo(21)),
                                               method("ensureRetainClassRefEnabled", "()V", upTo(21)),
                                           });
  contract.use("java/lang/ClassFrameInfo", {
                                               field("classOrMemberName", "Ljava/lang/Object;", since(25)),
                                               field("flags", "I", since(25)),
                                               method("ensureRetainClassRefEnabled", "()V", since(25)),
                                           });
  contract.require("java/lang/Enum", {field("name", "Ljava/lang/String;")});
  contract.use("java/lang/Number", {method("intValue", "()I")});
  contract.require("java/lang/Boolean", {field("value", "Z"), staticMethod("valueOf", "(Z)Ljava/lang/Boolean;")});
  contract.require("java/lang/Byte", {field("value", "B"), staticMethod("valueOf", "(B)Ljava/lang/Byte;")});
  contract.require("java/lang/Character", {field("value", "C"), staticMethod("valueOf", "(C)Ljava/lang/Character;")});
  contract.require("java/lang/Short", {field("value", "S"), staticMethod("valueOf", "(S)Ljava/lang/Short;")});
  contract.require("java/lang/Integer", {field("value", "I"), staticMethod("valueOf", "(I)Ljava/lang/Integer;")});
  contract.require("java/lang/Long", {field("value", "J"), staticMethod("valueOf", "(J)Ljava/lang/Long;")});
  contract.require("java/lang/Float", {field("value", "F"), staticMethod("valueOf", "(F)Ljava/lang/Float;")});
  contract.require("java/lang/Double", {field("value", "D"), staticMethod("valueOf", "(D)Ljava/lang/Double;")});
  contract.require("java/lang/ref/Reference", {
                                                  field("referent", "Ljava/lang/Object;"),
                                                  field("queue", "Ljava/lang/ref/ReferenceQueue;"),
                                                  staticField("processPendingLock", "Ljava/lang/Object;"),
                                                  ifPresent(staticField("$assertionsDisabled", "Z")),
                                                  method("enqueueFromPending", "()V"),
                                              });
  contract.require("java/lang/ref/Reference$1", {method("<init>", "()V")});
  contract.use("java/lang/ref/ReferenceQueue", {method("<init>", "()V")});
  contract.use("java/lang/ref/SoftReference", {field("timestamp", "J")});
  contract.use("java/lang/ref/Finalizer",
               {staticField("lock", "Ljava/lang/Object;"), staticField("queue", "Ljava/lang/ref/ReferenceQueue;")});
  contract.use("java/lang/management/MemoryUsage", {method("<init>", "(JJJJ)V")});
}

}  // namespace classload::vm::contract
