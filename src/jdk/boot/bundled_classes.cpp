#include "jdk/boot/bundled_classes.hpp"

#include "classfile/class_writer.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

struct NativeMethod {
  unsigned access;
  std::string_view name;
  std::string_view descriptor;
};

struct BundledClass {
  std::string_view name;
  std::string_view superclass;
  /// The descriptor of a constructor that passes its arguments on.
  std::string_view constructor;
};

void define(Thread& thread, const BundledClass& bundled, std::initializer_list<NativeMethod> methods) {
  Loader& bootstrap = thread.world().get<Loaders>().bootstrap();
  if (bootstrap.findLoaded(bundled.name) != nullptr) return;
  ClassWriter out(bundled.name, bundled.superclass, acc::kPublic | acc::kFinal | acc::kSuper);
  out.addMethod(acc::kPrivate, "<init>", bundled.constructor)
      .load('L', 0)
      .loadParameters(bundled.constructor, 1)
      .invoke(Opcode::Invokespecial, bundled.superclass, "<init>", bundled.constructor)
      .returnValue('V');
  for (const NativeMethod& method : methods)
    out.addMethod(method.access | acc::kNative, method.name, method.descriptor);
  defineClass(thread, bootstrap, {.name = bundled.name, .bytes = out.finish(), .isJdkCode = true});
}

}  // namespace

void defineHostLoaderClass(Thread& thread) {
  constexpr std::string_view kOneUrl = "(Ljava/lang/String;)Ljava/net/URL;";
  constexpr std::string_view kAllUrls = "(Ljava/lang/String;)Ljava/util/Enumeration;";
  define(thread, {kHostLoader, "java/security/SecureClassLoader", "(Ljava/lang/String;Ljava/lang/ClassLoader;)V"},
         {{acc::kProtected, "loadClass", "(Ljava/lang/String;Z)Ljava/lang/Class;"},
          {acc::kProtected, "findClass", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Class;"},
          {acc::kPublic, "getResource", kOneUrl},
          {acc::kPublic, "getResources", kAllUrls},
          {acc::kProtected, "findResource", kOneUrl},
          {acc::kProtected, "findResource", "(Ljava/lang/String;Ljava/lang/String;)Ljava/net/URL;"},
          {acc::kProtected, "findResources", kAllUrls}});
}

void defineResourceStreamClass(Thread& thread) {
  define(thread, {kResourceStream, "java/io/InputStream", "()V"},
         {{acc::kPublic, "read", "()I"},
          {acc::kPublic, "read", "([BII)I"},
          {acc::kPublic, "available", "()I"},
          {acc::kPublic, "close", "()V"}});
}

void defineResourceUrlClasses(Thread& thread) {
  define(thread, {kResourceHandler, "java/net/URLStreamHandler", "()V"},
         {{acc::kProtected, "openConnection", "(Ljava/net/URL;)Ljava/net/URLConnection;"}});
  define(thread, {kResourceConnection, "java/net/URLConnection", "(Ljava/net/URL;)V"},
         {{acc::kPublic, "connect", "()V"},
          {acc::kPublic, "getInputStream", "()Ljava/io/InputStream;"},
          {acc::kPublic, "getContentLengthLong", "()J"}});
}

}  // namespace classload::vm
