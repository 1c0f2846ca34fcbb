#include "jdk/contract/contract.hpp"

// The members that C++ relies on in java.net and its implementation in sun.net.
namespace classload::vm::contract {

void declareNetMembers(Contract& contract) {
  contract.use("java/net/URL", {
                                   field("handler", "Ljava/net/URLStreamHandler;"),
                                   staticField("handlers", "Ljava/util/Hashtable;"),
                                   method("<init>", "(Ljava/net/URL;Ljava/lang/String;Ljava/net/URLStreamHandler;)V"),
                                   method("getProtocol", "()Ljava/lang/String;"),
                                   method("getPath", "()Ljava/lang/String;"),
                                   method("toString", "()Ljava/lang/String;"),
                                   method("openStream", "()Ljava/io/InputStream;"),
                                   method("openConnection", "()Ljava/net/URLConnection;"),
                               });
  contract.use("java/net/URLClassLoader", {method("getURLs", "()[Ljava/net/URL;")});
  contract.use("java/net/URLConnection", {
                                             field("url", "Ljava/net/URL;"),
                                             field("connected", "Z"),
                                             method("<init>", "(Ljava/net/URL;)V"),
                                             method("setUseCaches", "(Z)V"),
                                             method("getInputStream", "()Ljava/io/InputStream;"),
                                         });
  contract.use("java/net/URLStreamHandler", {method("<init>", "()V")});
  contract.use("java/net/InetAddress", {staticMethod("getByAddress", "(Ljava/lang/String;[B)Ljava/net/InetAddress;"),
                                        method("getAddress", "()[B")});
  contract.use("java/net/Inet4AddressImpl", {method("loopbackAddress", "()Ljava/net/InetAddress;")});
  contract.use("sun/net/www/ParseUtil", {staticMethod("decode", "(Ljava/lang/String;)Ljava/lang/String;"),
                                         staticMethod("encodePath", "(Ljava/lang/String;)Ljava/lang/String;")});
  contract.use("sun/net/www/protocol/jar/Handler", {method("<init>", "()V")});
}

}  // namespace classload::vm::contract
