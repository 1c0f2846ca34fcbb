#include "jdk/contract/contract.hpp"

// The members that the conversion of the host's containers relies on.
namespace classload::vm::contract {

void declareCollectionMembers(Contract& contract) {
  contract.use("java/lang/Enum", {field("name", "Ljava/lang/String;")});
  contract.use("java/lang/Iterable", {method("iterator", "()Ljava/util/Iterator;")});
  contract.use("java/util/Iterator", {method("hasNext", "()Z"), method("next", "()Ljava/lang/Object;")});
  contract.use("java/util/Map", {method("size", "()I"), method("entrySet", "()Ljava/util/Set;")});
  contract.use("java/util/Map$Entry",
               {method("getKey", "()Ljava/lang/Object;"), method("getValue", "()Ljava/lang/Object;")});
  contract.use("java/util/Optional", {staticMethod("empty", "()Ljava/util/Optional;"),
                                      staticMethod("of", "(Ljava/lang/Object;)Ljava/util/Optional;"),
                                      method("isPresent", "()Z"), field("value", "Ljava/lang/Object;")});
  contract.use("java/util/OptionalInt",
               {staticMethod("empty", "()Ljava/util/OptionalInt;"), staticMethod("of", "(I)Ljava/util/OptionalInt;"),
                method("isPresent", "()Z"), field("value", "I")});
  contract.use("java/util/OptionalLong",
               {staticMethod("empty", "()Ljava/util/OptionalLong;"), staticMethod("of", "(J)Ljava/util/OptionalLong;"),
                method("isPresent", "()Z"), field("value", "J")});
  contract.use("java/util/OptionalDouble",
               {staticMethod("empty", "()Ljava/util/OptionalDouble;"),
                staticMethod("of", "(D)Ljava/util/OptionalDouble;"), method("isPresent", "()Z"), field("value", "D")});
}

}  // namespace classload::vm::contract
