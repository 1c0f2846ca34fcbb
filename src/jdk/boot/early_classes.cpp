#include "jdk/boot/early_classes.hpp"

#include <algorithm>

#include "jdk/boot/properties.hpp"
#include "jdk/jdk.hpp"
#include "link/initialization.hpp"

namespace classload::vm {
namespace {

/// What `java -Xlog:class+init` lists before `main` on JDK 17, 21 or 25, as far as it has an initializer. Left out is
/// HotSpot's own machinery, which never runs here: the launcher, the module bootstrap, the archive and the daemons.
// clang-format off
constexpr std::string_view kEarlyClasses[] = {
    "java/io/BufferedInputStream", "java/io/BufferedWriter", "java/io/File", "java/io/File$PathStatus",
    "java/io/FileCleanable", "java/io/FileDescriptor", "java/io/FileInputStream", "java/io/FileOutputStream",
    "java/io/FileSystem", "java/io/PrintStream", "java/io/UnixFileSystem", "java/lang/AbstractStringBuilder",
    "java/lang/Boolean", "java/lang/Byte", "java/lang/Character", "java/lang/Character$CharacterCache",
    "java/lang/CharacterDataLatin1", "java/lang/Class", "java/lang/Class$Atomic", "java/lang/Class$ReflectionData",
    "java/lang/ClassLoader", "java/lang/ClassLoader$ParallelLoaders", "java/lang/Double", "java/lang/Float",
    "java/lang/Integer", "java/lang/Integer$IntegerCache", "java/lang/Long", "java/lang/Math", "java/lang/Module",
    "java/lang/Module$EnableNativeAccess", "java/lang/ModuleLayer", "java/lang/PublicMethods$Key", "java/lang/Runtime",
    "java/lang/Short", "java/lang/StrictMath", "java/lang/String", "java/lang/StringConcatHelper",
    "java/lang/StringLatin1", "java/lang/System", "java/lang/Thread", "java/lang/Thread$State",
    "java/lang/Thread$ThreadIdentifiers", "java/lang/ThreadGroup", "java/lang/ThreadLocal", "java/lang/Throwable",
    "java/lang/VersionProps", "java/lang/Void", "java/lang/invoke/MemberName", "java/lang/invoke/MemberName$Factory",
    "java/lang/invoke/MethodHandle", "java/lang/invoke/MethodHandleNatives", "java/lang/invoke/MethodHandleStatics",
    "java/lang/invoke/MethodHandles", "java/lang/invoke/MethodHandles$Lookup", "java/lang/invoke/StringConcatFactory",
    "java/lang/module/Configuration", "java/lang/module/ModuleDescriptor", "java/lang/module/ModuleDescriptor$Requires",
    "java/lang/module/ModuleDescriptor$Requires$Modifier", "java/lang/ref/Cleaner", "java/lang/ref/Finalizer",
    "java/lang/ref/Reference", "java/lang/ref/ReferenceQueue", "java/lang/reflect/AccessibleObject",
    "java/lang/reflect/ClassFileFormatVersion",
    "java/net/URI", "java/net/URL", "java/net/URL$DefaultFactory", "java/nio/Buffer", "java/nio/ByteBuffer",
    "java/nio/ByteOrder", "java/nio/HeapByteBuffer", "java/nio/charset/Charset", "java/nio/charset/CharsetEncoder",
    "java/nio/charset/CodingErrorAction", "java/security/AccessControlContext", "java/security/AccessController",
    "java/security/BasicPermissionCollection", "java/security/Permissions", "java/security/ProtectionDomain",
    "java/security/SecureClassLoader", "java/util/ArrayList", "java/util/Arrays", "java/util/Collections",
    "java/util/HashSet", "java/util/HexFormat", "java/util/ImmutableCollections", "java/util/Locale",
    "java/util/Optional", "java/util/Properties", "java/util/WeakHashMap", "java/util/concurrent/ConcurrentHashMap",
    "java/util/concurrent/CopyOnWriteArrayList", "java/util/concurrent/TimeUnit",
    "java/util/concurrent/atomic/AtomicInteger", "java/util/concurrent/locks/AbstractQueuedSynchronizer",
    "java/util/concurrent/locks/AbstractQueuedSynchronizer$Node", "java/util/concurrent/locks/LockSupport",
    "jdk/internal/access/SharedSecrets", "jdk/internal/loader/AbstractClassLoaderValue",
    "jdk/internal/loader/BootLoader", "jdk/internal/loader/BuiltinClassLoader", "jdk/internal/loader/ClassLoaders",
    "jdk/internal/loader/ClassLoaders$AppClassLoader", "jdk/internal/loader/ClassLoaders$PlatformClassLoader",
    "jdk/internal/loader/NativeLibraries", "jdk/internal/loader/URLClassPath", "jdk/internal/misc/Blocker",
    "jdk/internal/misc/CDS", "jdk/internal/misc/InnocuousThread", "jdk/internal/misc/InternalLock",
    "jdk/internal/misc/PreviewFeatures", "jdk/internal/misc/ScopedMemoryAccess", "jdk/internal/misc/Signal",
    "jdk/internal/misc/Signal$Handler", "jdk/internal/misc/Unsafe", "jdk/internal/misc/UnsafeConstants",
    "jdk/internal/misc/VM", "jdk/internal/module/ModuleLoaderMap$Modules", "jdk/internal/module/ServicesCatalog",
    "jdk/internal/ref/Cleaner", "jdk/internal/ref/CleanerFactory", "jdk/internal/ref/CleanerImpl",
    "jdk/internal/ref/CleanerImpl$CleanableList", "jdk/internal/ref/PhantomCleanable",
    "jdk/internal/reflect/Reflection", "jdk/internal/reflect/ReflectionFactory", "jdk/internal/util/ArraysSupport",
    "jdk/internal/util/ClassFileDumper", "jdk/internal/util/DecimalDigits", "jdk/internal/util/Preconditions",
    "jdk/internal/util/StaticProperty", "jdk/internal/util/SystemProps", "sun/invoke/util/VerifyAccess",
    "sun/net/util/IPAddressUtil", "sun/net/util/IPAddressUtil$MASKS", "sun/net/www/ParseUtil",
    "sun/nio/cs/StandardCharsets", "sun/nio/cs/StreamEncoder", "sun/nio/cs/UTF_8", "sun/util/locale/BaseLocale",
};

/// What HotSpot initializes besides if it takes the main class from a jar.
constexpr std::string_view kEarlyWithJar[] = {
    "java/io/RandomAccessFile", "java/nio/Bits", "java/nio/DirectByteBuffer", "java/nio/MappedByteBuffer",
    "java/nio/file/Files", "java/nio/file/StandardOpenOption", "java/nio/file/spi/FileSystemProvider",
    "java/util/IdentityHashMap", "java/util/concurrent/atomic/AtomicLong", "java/util/jar/JarFile",
    "java/util/zip/CRC32", "java/util/zip/Inflater", "java/util/zip/ZipCoder", "java/util/zip/ZipFile",
    "java/util/zip/ZipFile$Source", "java/util/zip/ZipUtils", "sun/nio/fs/DefaultFileSystemProvider",
    "sun/nio/fs/UnixFileSystemProvider", "sun/nio/fs/UnixNativeDispatcher", "sun/nio/fs/UnixPath", "sun/nio/fs/Util",
};
// clang-format on
static_assert(std::ranges::is_sorted(kEarlyClasses) && std::ranges::is_sorted(kEarlyWithJar));

bool hasJarOnClassPath(const Thread& thread) {
  return hostProperty(thread, "java.class.path").value_or("").find(".jar") != std::string::npos;
}

bool isEarly(const Thread& thread, const RuntimeClass& type) {
  if (!type.isJdkCode) return false;
  // It went with the security manager, and a program on a later JDK can still set java.security.debug.
  if (type.name == "sun/security/util/Debug") return Jdk::of(thread).version() < 24;
  const std::string_view name = type.name;
  return std::ranges::binary_search(kEarlyClasses, name) ||
         (std::ranges::binary_search(kEarlyWithJar, name) && hasJarOnClassPath(thread));
}

}  // namespace

void initializeIfEarly(Thread& thread, RuntimeClass& type) {
  if (!type.isInitialized() && isEarly(thread, type)) initializeClass(thread, type, "reflection");
}

bool isInEarlyInitializer(const Thread& thread) {
  bool isFound = false;
  thread.walkFrames([&](const FrameInfo& frame) {
    if (frame.method->name() != "<clinit>") return frame.method->owner->isJdkCode;
    isFound = isEarly(thread, *frame.method->owner);
    return false;
  });
  return isFound;
}

}  // namespace classload::vm
