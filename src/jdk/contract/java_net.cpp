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
  contract.use("java/net/InetAddress", {staticField("preferIPv6Address", "I", upTo(17))});
  contract.use("java/net/Inet6Address", {field("holder6", "Ljava/net/Inet6Address$Inet6AddressHolder;"),
                                         staticMethod("getByAddress", "(Ljava/lang/String;[BI)Ljava/net/Inet6Address;"),
                                         method("getScopeId", "()I")});
  contract.use("java/net/Inet6Address$Inet6AddressHolder", {field("scope_ifname", "Ljava/net/NetworkInterface;")});
  contract.use("java/net/InetSocketAddress", {method("<init>", "(Ljava/net/InetAddress;I)V")});
  contract.use("java/net/NetworkInterface", {
                                                field("name", "Ljava/lang/String;"),
                                                field("displayName", "Ljava/lang/String;"),
                                                field("index", "I"),
                                                field("addrs", "[Ljava/net/InetAddress;"),
                                                field("bindings", "[Ljava/net/InterfaceAddress;"),
                                                field("childs", "[Ljava/net/NetworkInterface;"),
                                                method("<init>", "()V"),
                                            });
  contract.use("java/net/InterfaceAddress", {
                                                field("address", "Ljava/net/InetAddress;"),
                                                field("broadcast", "Ljava/net/Inet4Address;"),
                                                field("maskLength", "S"),
                                                method("<init>", "()V"),
                                            });
  contract.use("java/lang/Boolean", {staticMethod("getBoolean", "(Ljava/lang/String;)Z")});
  contract.use("sun/nio/ch/LinuxAsynchronousChannelProvider", {staticField("defaultPort", "Lsun/nio/ch/EPollPort;")});
  contract.use("sun/nio/ch/Port", {method("unregister", "(I)V")});
  contract.use("sun/net/www/http/KeepAliveKey", {field("protocol", "Ljava/lang/String;")});
  contract.use("sun/net/www/http/KeepAliveCleanerEntry", {field("hc", "Lsun/net/www/http/HttpClient;")});
  contract.use("sun/net/www/http/HttpClient",
               {staticField("kac", "Lsun/net/www/http/KeepAliveCache;"), method("closeServer", "()V")});
  contract.use("sun/net/www/http/KeepAliveCache", {field("cacheLock", "Ljava/util/concurrent/locks/ReentrantLock;")});
  contract.use("java/util/concurrent/locks/ReentrantLock", {method("lock", "()V"), method("unlock", "()V")});
  contract.use("sun/net/www/ParseUtil", {staticMethod("decode", "(Ljava/lang/String;)Ljava/lang/String;"),
                                         staticMethod("encodePath", "(Ljava/lang/String;)Ljava/lang/String;")});
  contract.use("sun/net/www/protocol/jar/Handler", {method("<init>", "()V")});
}

}  // namespace classload::vm::contract
