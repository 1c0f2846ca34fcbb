#include "classfile/modified_utf8.hpp"
#include "jdk/boot/class_context.hpp"
#include "jdk/boot/java_loader.hpp"
#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "link/initialization.hpp"
#include "link/linking.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

// The natives through which Java code finds and defines classes.
namespace classload::vm {
namespace {

constexpr std::string_view kNotFound = "java.lang.ClassNotFoundException";

Ref mirrorOrNull(Thread& thread, RuntimeClass* type) { return type == nullptr ? nullptr : mirrorOf(thread, *type); }

Ref forName(Thread& thread, Ref nameString, bool initialize, Ref loaderObject) {
  const std::string given = toModifiedUtf8(requireNonNull(nameString));
  if (given.find('/') != std::string::npos) throwJava(kNotFound, toUtf8(nameString));
  const std::string name = slashed(given);
  Loader& loader = Jdk::of(thread).loaderOf(thread, loaderObject);
  SearchTrail trail;
  RuntimeClass* type = tryLoadClass(thread, loader, name, trail);
  if (type == nullptr) {
    if (loader.kind() == LoaderKind::Java && trail.cause) JavaException::raise(trail.cause->parts());
    // Where no loader in Java words the message, HotSpot's has the internal name.
    if (loader.isBootstrap() || loader.kind() == LoaderKind::Java || trail.searched.empty()) {
      throwJava(kNotFound, modifiedToUtf8(name));
    }
    throwClassNotFound(thread, loader, name, trail);
  }
  if (initialize) initializeClass(thread, *type, "Class.forName");
  return mirrorOf(thread, *type);
}

Ref findLoaded(Thread& thread, Ref self, Ref name) {
  if (name == nullptr) return nullptr;
  return mirrorOrNull(thread, Jdk::of(thread).loaderOf(thread, self).findLoaded(internalNameOf(name)));
}

Ref findBootstrap(Thread& thread, Ref name) {
  if (name == nullptr) return nullptr;
  SearchTrail trail;
  return mirrorOrNull(thread,
                      tryLoadClass(thread, thread.world().get<Loaders>().bootstrap(), internalNameOf(name), trail));
}

Bytes copyOf(Ref array, std::int32_t offset, std::int32_t length) {
  if (length < 0 || offset < 0 || offset > requireNonNull(array)->length() - length) {
    throwJava("java.lang.ArrayIndexOutOfBoundsException",
              concat("Array region ", offset, "..", std::int64_t{offset} + length, " out of bounds for length ",
                     requireNonNull(array)->length()));
  }
  const std::uint8_t* start = array->elements<std::uint8_t>().data() + offset;
  return std::vector(start, start + length);
}

RuntimeClass& define(Thread& thread, Ref loader, Ref name, Definition definition) {
  const std::string internal = name == nullptr ? "" : internalNameOf(name);
  if (name != nullptr) definition.name = internal;
  return defineClass(thread, Jdk::of(thread).loaderOf(thread, loader), std::move(definition));
}

Ref defineFromArray(Thread& thread, Ref loader, Ref name, Ref array, std::int32_t offset, std::int32_t length,
                    Ref domain, Ref source) {
  ClassOrigin origin{.location = source == nullptr ? "" : toUtf8(source),
                     .protectionDomain = domainForOrigin(thread, domain)};
  // Only the JDK can define a class in the bootstrap loader.
  return mirrorOf(thread,
                  define(thread, loader, name,
                         {.bytes = copyOf(array, offset, length), .origin = origin, .isJdkCode = loader == nullptr}));
}

Ref defineFromBuffer(Thread& thread, Ref loader, Ref name, Ref buffer, std::int32_t offset, std::int32_t length,
                     Ref domain, Ref source) {
  Ref array = thread.newArray(arrayClassOf(thread, primitiveClass(thread, 'B')), length);
  callVirtual<Ref>(thread, requireNonNull(buffer), "get", "(I[B)Ljava/nio/ByteBuffer;", offset, array);
  return defineFromArray(thread, loader, name, array, 0, length, domain, source);
}

/// The options of MethodHandles.Lookup's defineClass and defineHiddenClass.
struct LookupFlags {
  std::int32_t bits;

  bool isNestmate() const { return (bits & 1) != 0; }
  bool mayUseVmAnnotations() const { return (bits & 8) != 0; }
  Visibility visibility() const {
    if ((bits & 2) == 0) return Visibility::Registered;
    return (bits & 4) != 0 ? Visibility::HiddenStrong : Visibility::Hidden;
  }
};

Ref defineForLookup(Thread& thread, Ref loader, Ref lookup, Ref name, Ref array, std::int32_t offset,
                    std::int32_t length, Ref domain, bool initialize, std::int32_t flagBits, Ref classData) {
  const LookupFlags flags{flagBits};
  RuntimeClass& host = classOf(requireNonNull(lookup));
  const ClassOrigin origin{.location = host.binaryName(),
                           .protectionDomain = domainForOrigin(thread, domain),
                           .nestmate = flags.isNestmate() ? &host : nullptr};
  RuntimeClass& type = define(thread, loader, name,
                              {.bytes = copyOf(array, offset, length),
                               .origin = origin,
                               .visibility = flags.visibility(),
                               .isJdkCode = flags.mayUseVmAnnotations() || (loader == nullptr && host.isJdkCode)});
  Ref mirror = mirrorOf(thread, type);
  setField(mirror, "classData", classData);
  if (initialize) {
    initializeClass(thread, type, "MethodHandles.Lookup");
  } else {
    linkClass(thread, type);
  }
  return mirror;
}

/// Only now does the stack tell whose loader this is.
void constructLoader(Thread& thread, const NativeCall& call, Ref self) {
  call.runBytecode(thread);
  adoptIfMadeByPlugin(thread, self);
}

}  // namespace

void addClassLoadingNatives(NativeTable& natives) {
  natives.add("java/lang/Class", {{"forName0", native<forName>}});
  natives.add("java/lang/ClassLoader",
              {{"registerNatives", native<nothingToDo>},
               {"<init>(Ljava/lang/Void;Ljava/lang/String;Ljava/lang/ClassLoader;)V", patch<constructLoader>},
               {"findLoadedClass0", native<findLoaded>},
               {"findBootstrapClass", native<findBootstrap>},
               {"defineClass0", native<defineForLookup>},
               {"defineClass1", native<defineFromArray>},
               {"defineClass2", native<defineFromBuffer>}});
}

}  // namespace classload::vm
