#include "jdk/contract/contract.hpp"

// The members that C++ relies on in java.util and its subpackages.
namespace classload::vm::contract {

void declareUtilMembers(Contract& contract) {
  contract.use("java/util/ArrayList", {method("<init>", "()V"), method("add", "(Ljava/lang/Object;)Z"),
                                       field("elementData", "[Ljava/lang/Object;"), field("size", "I")});
  contract.use("java/util/Arrays", {staticMethod("stream", "([Ljava/lang/Object;)Ljava/util/stream/Stream;")});
  contract.use("java/util/Collection", {method("toArray", "()[Ljava/lang/Object;")});
  contract.use("java/util/Collections", {staticMethod("enumeration", "(Ljava/util/Collection;)Ljava/util/Enumeration;"),
                                         staticMethod("unmodifiableMap", "(Ljava/util/Map;)Ljava/util/Map;"),
                                         staticMethod("emptyIterator", "()Ljava/util/Iterator;")});
  contract.use("java/util/Enumeration",
               {method("hasMoreElements", "()Z"), method("nextElement", "()Ljava/lang/Object;")});
  contract.require("java/util/HashMap", {method("<init>", "()V"), method("<init>", "(I)V")});
  contract.use("java/util/List", {staticMethod("of", "(Ljava/lang/Object;)Ljava/util/List;")});
  contract.use("java/util/Map", {
                                    method("get", "(Ljava/lang/Object;)Ljava/lang/Object;"),
                                    method("put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"),
                                    method("putIfAbsent", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"),
                                    method("containsKey", "(Ljava/lang/Object;)Z"),
                                    method("remove", "(Ljava/lang/Object;)Ljava/lang/Object;"),
                                });
  contract.require(
      "java/util/Properties",
      {method("<init>", "(I)V"), method("getProperty", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;")});
  contract.use("java/util/ServiceLoader",
               {field("service", "Ljava/lang/Class;"),
                method("<init>", "(Ljava/lang/Module;Ljava/lang/Class;Ljava/lang/ClassLoader;)V")});
  contract.use("java/util/ServiceLoader$ModuleServicesLookupIterator", {field("this$0", "Ljava/util/ServiceLoader;")});
  contract.use("java/util/function/Function", {method("apply", "(Ljava/lang/Object;)Ljava/lang/Object;")});
  contract.use("java/util/logging/Formatter", {method("format", "(Ljava/util/logging/LogRecord;)Ljava/lang/String;")});
  contract.use("java/util/logging/Handler",
               {field("encoding", "Ljava/lang/String;"), method("isLoggable", "(Ljava/util/logging/LogRecord;)Z")});
  contract.use("java/util/stream/BaseStream", {method("close", "()V")});
  contract.use("java/util/stream/Stream", {method("forEach", "(Ljava/util/function/Consumer;)V")});
  contract.use("java/util/zip/Inflater", {field("inputConsumed", "I"), field("outputConsumed", "I")});
  contract.use("java/util/zip/ZipFile",
               {field("closeRequested", "Z"), method("getName", "()Ljava/lang/String;"), method("close", "()V")});
  contract.use("java/util/zip/ZipFile$Source", {field("zfile", "Ljava/io/RandomAccessFile;")});
  declareFirstUseMembers(contract);
  declareEndingMembers(contract);
  declareLockMembers(contract);
  declareCollectionMembers(contract);
}

}  // namespace classload::vm::contract
