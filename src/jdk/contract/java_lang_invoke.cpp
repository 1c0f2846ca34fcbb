#include "jdk/contract/contract.hpp"

// The members that C++ relies on in java.lang.invoke.
namespace classload::vm::contract {

void declareInvokeMembers(Contract& contract) {
  contract.use("java/lang/invoke/MemberName", {
                                                  field("clazz", "Ljava/lang/Class;"),
                                                  field("name", "Ljava/lang/String;"),
                                                  field("type", "Ljava/lang/Object;"),
                                                  field("flags", "I"),
                                              });
  contract.use("java/lang/invoke/MethodHandle", {field("form", "Ljava/lang/invoke/LambdaForm;")});
  contract.use("java/lang/invoke/LambdaForm", {field("vmentry", "Ljava/lang/invoke/MemberName;")});
  contract.use(
      "java/lang/invoke/MethodType",
      {
          field("ptypes", "[Ljava/lang/Class;"),
          field("rtype", "Ljava/lang/Class;"),
          staticMethod("fromDescriptor", "(Ljava/lang/String;Ljava/lang/ClassLoader;)Ljava/lang/invoke/MethodType;"),
      });
  contract.use("java/lang/invoke/CallSite", {field("target", "Ljava/lang/invoke/MethodHandle;")});
  contract.use("java/lang/invoke/MethodHandles$Lookup", {field("lookupClass", "Ljava/lang/Class;")});
  contract.use(
      "java/lang/invoke/MethodHandleNatives",
      {
          staticMethod("findMethodHandleType", "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"),
          staticMethod("linkCallSite",
                       "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/"
                       "Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
                       upTo(17)),
          staticMethod(
              "linkCallSite",
              "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;[Ljava/"
              "lang/Object;)Ljava/lang/invoke/MemberName;",
              since(21)),
          staticMethod("linkDynamicConstant",
                       "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/"
                       "Object;)Ljava/lang/Object;",
                       upTo(17)),
          staticMethod(
              "linkDynamicConstant",
              "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/"
              "lang/Object;",
              since(21)),
          staticMethod(
              "linkMethod",
              "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/"
              "lang/invoke/MemberName;"),
          staticMethod("linkMethodHandleConstant",
                       "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/"
                       "MethodHandle;"),
      });
  contract.use("java/lang/invoke/SerializedLambda",
               {method("<init>",
                       "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ILjava/lang/"
                       "String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V")});
  contract.use("java/lang/invoke/VarHandle", {field("exact", "Z")});
  contract.use("java/lang/invoke/VarHandleReferences$FieldInstanceReadOnly",
               {
                   field("receiverType", "Ljava/lang/Class;"),
                   field("fieldOffset", "J"),
                   field("fieldType", "Ljava/lang/Class;"),
               });
  contract.use("java/lang/invoke/VarHandleInts$FieldInstanceReadOnly",
               {field("receiverType", "Ljava/lang/Class;"), field("fieldOffset", "J")});
  contract.use("java/lang/invoke/VarHandleLongs$FieldInstanceReadOnly",
               {field("receiverType", "Ljava/lang/Class;"), field("fieldOffset", "J")});
  contract.use("java/lang/invoke/VarHandleReferences$Array", {field("arrayType", "Ljava/lang/Class;")});
  contract.use("java/lang/invoke/VarHandleByteArrayAsChars$ByteArrayViewVarHandle", {field("be", "Z")});
  contract.use("java/lang/invoke/VarHandleByteArrayAsShorts$ByteArrayViewVarHandle", {field("be", "Z")});
  contract.use("java/lang/invoke/VarHandleByteArrayAsInts$ByteArrayViewVarHandle", {field("be", "Z")});
  contract.use("java/lang/invoke/VarHandleByteArrayAsLongs$ByteArrayViewVarHandle", {field("be", "Z")});
}

}  // namespace classload::vm::contract
