#include "jdk/contract/contract.hpp"

// The members that C++ relies on in java.lang.Module, its layers and java.lang.module.
namespace classload::vm::contract {

void declareModuleMembers(Contract& contract) {
  contract.require("java/lang/Module", {
                                           field("name", "Ljava/lang/String;"),
                                           field("loader", "Ljava/lang/ClassLoader;"),
                                           field("descriptor", "Ljava/lang/module/ModuleDescriptor;"),
                                           field("layer", "Ljava/lang/ModuleLayer;"),
                                           field("enableNativeAccess", "Z"),
                                           staticField("EVERYONE_MODULE", "Ljava/lang/Module;"),
                                           staticField("ALL_UNNAMED_MODULE", "Ljava/lang/Module;"),
                                       });
  contract.use("java/lang/ModuleLayer", {
                                            field("cf", "Ljava/lang/module/Configuration;"),
                                            field("parents", "Ljava/util/List;"),
                                            field("nameToModule", "Ljava/util/Map;"),
                                            staticField("CLV", "Ljdk/internal/loader/ClassLoaderValue;"),
                                            staticMethod("empty", "()Ljava/lang/ModuleLayer;"),
                                            method("bindToLoader", "(Ljava/lang/ClassLoader;)V"),
                                        });
  contract.use("java/lang/module/Configuration",
               {
                   field("parents", "Ljava/util/List;"),
                   field("graph", "Ljava/util/Map;"),
                   field("modules", "Ljava/util/Set;"),
                   field("nameToModule", "Ljava/util/Map;"),
                   method("<init>", "()V"),
                   method("<init>", "(Ljava/lang/module/ModuleFinder;Ljava/util/Map;)V"),
               });
  contract.use("java/lang/module/ResolvedModule",
               {method("<init>", "(Ljava/lang/module/Configuration;Ljava/lang/module/ModuleReference;)V"),
                method("reference", "()Ljava/lang/module/ModuleReference;")});
  contract.use("java/lang/module/ModuleReference", {method("descriptor", "()Ljava/lang/module/ModuleDescriptor;")});
  contract.use("java/lang/module/ModuleFinder", {method("find", "(Ljava/lang/String;)Ljava/util/Optional;")});
  contract.use(
      "java/lang/module/ModuleDescriptor",
      {
          field("version", "Ljava/lang/module/ModuleDescriptor$Version;"),
          field("packages", "Ljava/util/Set;"),
          staticMethod("read", "(Ljava/nio/ByteBuffer;)Ljava/lang/module/ModuleDescriptor;"),
          staticMethod("newAutomaticModule", "(Ljava/lang/String;)Ljava/lang/module/ModuleDescriptor$Builder;"),
      });
  contract.use(
      "java/lang/module/ModuleDescriptor$Builder",
      {
          method("version", "(Ljava/lang/String;)Ljava/lang/module/ModuleDescriptor$Builder;"),
          method("mainClass", "(Ljava/lang/String;)Ljava/lang/module/ModuleDescriptor$Builder;"),
          method("provides", "(Ljava/lang/String;Ljava/util/List;)Ljava/lang/module/ModuleDescriptor$Builder;"),
          method("build", "()Ljava/lang/module/ModuleDescriptor;"),
      });
  contract.use("java/lang/module/ModuleDescriptor$Version", {field("version", "Ljava/lang/String;")});
  contract.use("jdk/internal/module/ModuleReferenceImpl",
               {method("<init>",
                       "(Ljava/lang/module/ModuleDescriptor;Ljava/net/URI;Ljava/util/function/Supplier;Ljdk/internal/"
                       "module/ModulePatcher;Ljdk/internal/module/ModuleTarget;Ljdk/internal/module/ModuleHashes;Ljdk/"
                       "internal/module/ModuleHashes$HashSupplier;Ljdk/internal/module/ModuleResolution;)V")});
  contract.use("jdk/internal/module/ServicesCatalog",
               {
                   staticField("CLV", "Ljdk/internal/loader/ClassLoaderValue;"),
                   staticMethod("getServicesCatalog", "(Ljava/lang/ClassLoader;)Ljdk/internal/module/ServicesCatalog;"),
                   method("register", "(Ljava/lang/Module;)V"),
               });
  contract.use("jdk/internal/module/SystemModuleFinders",
               {
                   staticMethod("ofSystem", "()Ljava/lang/module/ModuleFinder;"),
                   staticMethod("allSystemModules", "()Ljdk/internal/module/SystemModules;"),
                   staticMethod("systemModules", "(Ljava/lang/String;)Ljdk/internal/module/SystemModules;"),
                   staticMethod("of", "(Ljdk/internal/module/SystemModules;)Ljava/lang/module/ModuleFinder;"),
               });
  contract.use("jdk/internal/module/SystemModules", {method("moduleReads", "()Ljava/util/Map;")});
  // What it takes to hand the JDK a descriptor, and to answer as a ModuleReader.
  contract.use("java/net/URI", {staticMethod("create", "(Ljava/lang/String;)Ljava/net/URI;")});
  contract.use("java/net/URL", {method("toURI", "()Ljava/net/URI;")});
  contract.use("java/nio/ByteBuffer", {staticMethod("wrap", "([B)Ljava/nio/ByteBuffer;")});
  contract.use("java/util/Optional", {staticMethod("ofNullable", "(Ljava/lang/Object;)Ljava/util/Optional;"),
                                      method("get", "()Ljava/lang/Object;")});
  contract.use("java/util/Set", {staticMethod("of", "([Ljava/lang/Object;)Ljava/util/Set;")});
  contract.use("java/util/List", {staticMethod("of", "([Ljava/lang/Object;)Ljava/util/List;")});
  contract.use("java/util/Collection", {method("stream", "()Ljava/util/stream/Stream;")});
}

}  // namespace classload::vm::contract
