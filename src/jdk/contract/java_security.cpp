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
  contract.use("java/security/CodeSource", {method("<init>", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V"),
                                            method("getCertificates", "()[Ljava/security/cert/Certificate;")});
  contract.use("java/security/ProtectionDomain", {method("implies", "(Ljava/security/Permission;)Z")});
  contract.use("java/security/SecureClassLoader",
               {method("<init>", "(Ljava/lang/String;Ljava/lang/ClassLoader;)V"),
                method("getProtectionDomain", "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;")});

  // For the signers of a class.
  contract.use("java/io/ByteArrayInputStream", {method("<init>", "([B)V")});
  contract.use("java/security/CodeSigner",
               {method("<init>", "(Ljava/security/cert/CertPath;Ljava/security/Timestamp;)V")});
  contract.use("java/security/Timestamp", {method("<init>", "(Ljava/util/Date;Ljava/security/cert/CertPath;)V")});
  contract.use("java/security/cert/Certificate", {method("getEncoded", "()[B")});
  contract.use("java/util/Date", {method("<init>", "(J)V")});
  contract.use("sun/security/jca/Providers", {staticMethod("startJarVerification", "()Ljava/lang/Object;"),
                                              staticMethod("stopJarVerification", "(Ljava/lang/Object;)V")});
  contract.use("sun/security/provider/X509Factory",
               {method("<init>", "()V"),
                method("engineGenerateCertificate", "(Ljava/io/InputStream;)Ljava/security/cert/Certificate;"),
                method("engineGenerateCertPath", "(Ljava/util/List;)Ljava/security/cert/CertPath;")});
}

}  // namespace classload::vm::contract
