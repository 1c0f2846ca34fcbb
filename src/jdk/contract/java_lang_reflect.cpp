#include "jdk/contract/contract.hpp"

// The members that C++ relies on in java.lang.reflect.
namespace classload::vm::contract {

void declareReflectionMembers(Contract& contract) {
  contract.use("java/lang/reflect/AccessibleObject", {field("override", "Z")});
  contract.require(
      "java/lang/reflect/Field",
      {
          field("clazz", "Ljava/lang/Class;"),
          field("slot", "I"),
          field("type", "Ljava/lang/Class;"),
          method("<init>", "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;IZILjava/lang/String;[B)V"),
      });
  contract.require("java/lang/reflect/Method", {
                                                   field("clazz", "Ljava/lang/Class;"),
                                                   field("slot", "I"),
                                                   field("parameterTypes", "[Ljava/lang/Class;"),
                                                   method("<init>",
                                                          "(Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/Class;Ljava/"
                                                          "lang/Class;[Ljava/lang/Class;IILjava/lang/String;[B[B[B)V"),
                                               });
  contract.require(
      "java/lang/reflect/Constructor",
      {
          field("clazz", "Ljava/lang/Class;"),
          field("slot", "I"),
          field("parameterTypes", "[Ljava/lang/Class;"),
          field("constructorAccessor", "Ljdk/internal/reflect/ConstructorAccessor;"),
          method("<init>", "(Ljava/lang/Class;[Ljava/lang/Class;[Ljava/lang/Class;IILjava/lang/String;[B[B)V"),
      });
  contract.use("java/lang/reflect/Parameter",
               {method("<init>", "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V")});
  contract.use("java/lang/reflect/RecordComponent", {
                                                        field("clazz", "Ljava/lang/Class;"),
                                                        field("name", "Ljava/lang/String;"),
                                                        field("type", "Ljava/lang/Class;"),
                                                        field("accessor", "Ljava/lang/reflect/Method;"),
                                                        field("signature", "Ljava/lang/String;"),
                                                        field("annotations", "[B"),
                                                        field("typeAnnotations", "[B"),
                                                    });
  contract.use("java/lang/reflect/InvocationTargetException",
               {field("target", "Ljava/lang/Throwable;"), method("<init>", "(Ljava/lang/Throwable;)V")});
  contract.require("java/lang/reflect/ReflectAccess", {method("<init>", "()V")});
  contract.use("jdk/internal/reflect/ConstantPool", {field("constantPoolOop", "Ljava/lang/Object;")});
  contract.require("jdk/internal/reflect/Reflection", {
                                                          staticField("fieldFilterMap", "Ljava/util/Map;"),
                                                          staticField("methodFilterMap", "Ljava/util/Map;"),
                                                          staticField("ALL_MEMBERS", "Ljava/util/Set;"),
                                                          staticMethod("<clinit>", "()V"),
                                                      });
}

}  // namespace classload::vm::contract
