#include "jdk/contract/contract.hpp"

// The members that C++ relies on in jdk.internal, but for its modules and reflection.
namespace classload::vm::contract {

void declareInternalMembers(Contract& contract) {
  contract.require("jdk/internal/access/SharedSecrets",
                   {
                       staticField("javaLangAccess", "Ljdk/internal/access/JavaLangAccess;"),
                       staticField("javaLangReflectAccess", "Ljdk/internal/access/JavaLangReflectAccess;"),
                       staticField("javaLangRefAccess", "Ljdk/internal/access/JavaLangRefAccess;"),
                       staticMethod("getJavaLangAccess", "()Ljdk/internal/access/JavaLangAccess;"),
                   });
  contract.require("jdk/internal/loader/BootLoader", {staticField("UNNAMED_MODULE", "Ljava/lang/Module;")});
  contract.require("jdk/internal/loader/ClassLoaders",
                   {
                       staticField("JLA", "Ljdk/internal/access/JavaLangAccess;"),
                       staticField("BOOT_LOADER", "Ljdk/internal/loader/ClassLoaders$BootClassLoader;"),
                       staticField("PLATFORM_LOADER", "Ljdk/internal/loader/ClassLoaders$PlatformClassLoader;"),
                       staticField("APP_LOADER", "Ljdk/internal/loader/ClassLoaders$AppClassLoader;"),
                       staticMethod("bootLoader", "()Ljdk/internal/loader/BuiltinClassLoader;"),
                   });
  contract.require("jdk/internal/loader/ClassLoaders$BootClassLoader",
                   {method("<init>", "(Ljdk/internal/loader/URLClassPath;)V")});
  contract.require("jdk/internal/loader/ClassLoaders$PlatformClassLoader",
                   {method("<init>", "(Ljdk/internal/loader/ClassLoaders$BootClassLoader;)V")});
  contract.require("jdk/internal/loader/ClassLoaders$AppClassLoader",
                   {method("<init>", "(Ljdk/internal/loader/BuiltinClassLoader;Ljdk/internal/loader/URLClassPath;)V")});
  contract.require("jdk/internal/misc/UnsafeConstants", {
                                                            staticField("ADDRESS_SIZE0", "I"),
                                                            staticField("PAGE_SIZE", "I"),
                                                            staticField("BIG_ENDIAN", "Z"),
                                                            staticField("UNALIGNED_ACCESS", "Z"),
                                                        });
  contract.require("jdk/internal/misc/VM", {
                                               staticField("initLevel", "I"),
                                               staticField("directMemory", "J"),
                                               staticField("savedProps", "Ljava/util/Map;"),
                                               ifPresent(staticField("classFileMajorVersion", "I", upTo(21))),
                                           });
  contract.use("jdk/internal/ref/Cleaner", {method("clean", "()V")});
  contract.use("jdk/internal/ref/CleanerImpl", {field("queue", "Ljava/lang/ref/ReferenceQueue;")});
}

}  // namespace classload::vm::contract
