#include "jdk/contract/contract.hpp"

// The members that C++ relies on in java.security.
namespace classload::vm::contract {

void declareSecurityMembers(Contract& contract) {
  contract.use("java/security/AccessControlContext",
               {
                   field("context", "[Ljava/security/ProtectionDomain;"),
                   field("combiner", "Ljava/security/DomainCombiner;"),
                   field("privilegedContext", "Ljava/security/AccessControlContext;", upTo(21)),
                   method("<init>", "([Ljava/security/ProtectionDomain;Z)V", upTo(21)),
               });
  contract.use("java/security/AccessControlException",
               {method("<init>", "(Ljava/lang/String;Ljava/security/Permission;)V")});
  contract.use("java/security/CodeSource", {method("<init>", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V")});
  contract.use("java/security/ProtectionDomain", {method("implies", "(Ljava/security/Permission;)Z")});
  contract.use("java/security/SecureClassLoader",
               {method("<init>", "(Ljava/lang/String;Ljava/lang/ClassLoader;)V"),
                method("getProtectionDomain", "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;")});
}

}  // namespace classload::vm::contract
