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
  contract.use("java/lang/module/Configuration", {method("<init>", "(Ljava/lang/module/ModuleFinder;Ljava/util/Map;)V"),
                                                  method("modules", "()Ljava/util/Set;")});
  contract.use("java/lang/module/ResolvedModule", {method("reference", "()Ljava/lang/module/ModuleReference;")});
  contract.use("java/lang/module/ModuleReference", {method("descriptor", "()Ljava/lang/module/ModuleDescriptor;")});
  contract.use("java/lang/module/ModuleDescriptor", {field("version", "Ljava/lang/module/ModuleDescriptor$Version;"),
                                                     method("name", "()Ljava/lang/String;")});
  contract.use("java/lang/module/ModuleDescriptor$Version", {field("version", "Ljava/lang/String;")});
  contract.use("jdk/internal/module/Modules",
               {staticMethod("newBootLayerConfiguration",
                             "(Ljava/lang/module/ModuleFinder;Ljava/util/Collection;Ljava/io/PrintStream;)Ljava/lang/"
                             "module/Configuration;")});
  contract.use("jdk/internal/module/ServicesCatalog",
               {
                   staticField("CLV", "Ljdk/internal/loader/ClassLoaderValue;"),
                   staticMethod("getServicesCatalog", "(Ljava/lang/ClassLoader;)Ljdk/internal/module/ServicesCatalog;"),
                   method("register", "(Ljava/lang/Module;)V"),
               });
  contract.use("jdk/internal/module/SystemModuleFinders",
               {
                   staticMethod("ofSystem", "()Ljava/lang/module/ModuleFinder;"),
                   staticMethod("systemModules", "(Ljava/lang/String;)Ljdk/internal/module/SystemModules;"),
                   staticMethod("of", "(Ljdk/internal/module/SystemModules;)Ljava/lang/module/ModuleFinder;"),
               });
  contract.use("jdk/internal/module/SystemModules", {method("moduleReads", "()Ljava/util/Map;")});
}

}  // namespace classload::vm::contract
