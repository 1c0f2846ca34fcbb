#include "jdk/contract/contract.hpp"

// The members that C++ relies on for agents, and for appending to the system loader.
namespace classload::vm::contract {

void declareInstrumentMembers(Contract& contract) {
  contract.use("sun/instrument/InstrumentationImpl",
               {
                   field("mTransformerManager", "Lsun/instrument/TransformerManager;"),
                   method("<init>", "(JZZ)V", upTo(17)),
                   method("<init>", "(JZZZ)V", since(21)),
                   method("loadClassAndCallPremain", "(Ljava/lang/String;Ljava/lang/String;)V"),
                   method("loadClassAndCallAgentmain", "(Ljava/lang/String;Ljava/lang/String;)V"),
                   method("transform",
                          "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;"
                          "Ljava/security/ProtectionDomain;[BZ)[B"),
               });
  contract.use("sun/instrument/TransformerManager",
               {field("mTransformerList", "[Lsun/instrument/TransformerManager$TransformerInfo;")});
  contract.use("jdk/internal/module/Modules", {staticMethod("transformedByAgent", "(Ljava/lang/Module;)V")});
  contract.use("jdk/internal/loader/BuiltinClassLoader", {field("ucp", "Ljdk/internal/loader/URLClassPath;")});
  contract.use("jdk/internal/loader/URLClassPath", {method("<init>", "(Ljava/lang/String;Z)V")});
  contract.use("jdk/internal/loader/ClassLoaders$AppClassLoader",
               {method("appendToClassPathForInstrumentation", "(Ljava/lang/String;)V")});
}

}  // namespace classload::vm::contract
