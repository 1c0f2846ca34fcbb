#include "jdk/boot/start_up.hpp"

#include <bit>

#include "jdk/agents/class_path_growth.hpp"
#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/class_context.hpp"
#include "jdk/boot/loader_objects.hpp"
#include "jdk/boot/module_layer.hpp"
#include "jdk/boot/properties.hpp"
#include "link/initialization.hpp"
#include "loader/loaders.hpp"
#include "os/pages.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kSystem = "java/lang/System";
constexpr std::string_view kReflection = "jdk/internal/reflect/Reflection";
constexpr std::string_view kSharedSecrets = "jdk/internal/access/SharedSecrets";

/// Fills `field`, and says whether it has its value now.
using Stage = bool (*)(Thread& thread, RuntimeField& field);

bool isUnset(const RuntimeField& field) { return loadVolatile<Ref>(field.staticAddress()) == nullptr; }

// The accessors have no state, so two threads may each make one.
bool makeLangAccess(Thread& thread, RuntimeField& field) {
  if (isUnset(field)) callStatic(thread, kSystem, "setJavaLangAccess", "()V");
  return true;
}

bool makeAccessor(Thread& thread, RuntimeField& field, std::string_view className) {
  if (isUnset(field)) storeVolatile(field.staticAddress(), construct(thread, className, "()V"));
  return true;
}

// Not through the initializers that usually do it: they may be the very ones that are asking.
bool makeReflectAccess(Thread& thread, RuntimeField& field) {
  return makeAccessor(thread, field, "java/lang/reflect/ReflectAccess");
}

bool makeReferenceAccess(Thread& thread, RuntimeField& field) {
  return makeAccessor(thread, field, "java/lang/ref/Reference$1");
}

bool makeProperties(Thread& thread, RuntimeField& /*field*/) {
  installProperties(thread);
  return true;
}

bool makeSavedProperties(Thread& thread, RuntimeField& field) {
  if (isUnset(field)) storeVolatile(field.staticAddress(), newStartUpPropertyMap(thread));
  return true;
}

bool makeLineSeparator(Thread& thread, RuntimeField& field) {
  const std::string separator = hostProperty(thread, "line.separator").value_or("\n");
  if (isUnset(field)) storeVolatile(field.staticAddress(), newString(thread, separator));
  return true;
}

/// Only once: a program that clears the field by reflection wants the JDK to read file.encoding again.
bool makeDefaultCharset(Thread& thread, RuntimeField& field) {
  std::atomic<bool>& isSettled = StartUp::of(thread).defaultCharsetSettled;
  if (isSettled) return true;
  Ref provider = getStatic(thread, *field.owner, "standardProvider");
  const auto find = [&](const std::string& name) {
    return callVirtual<Ref>(thread, provider, "charsetForName", {}, newString(thread, name));
  };
  Ref charset = find(defaultEncoding(thread));
  storeVolatile(field.staticAddress(), charset != nullptr ? charset : find("UTF-8"));
  isSettled = true;
  return true;
}

template <StandardStream kStream>
bool makeStream(Thread& thread, RuntimeField& /*field*/) {
  StartUp::of(thread).streams.install(thread, kStream);
  // Under a host, the same instruction may later run for a plug-in, which has streams of its own.
  return hasStreamsToItself(thread);
}

template <StandardStream kStream>
bool makeInitialStream(Thread& thread, RuntimeField& field) {
  storeVolatile(field.staticAddress(), StartUp::of(thread).streams.initial(thread, kStream));
  return true;
}

/// Whether a guest's code asks for the system loader, itself or through ClassLoader's methods.
bool isAskedByGuest(const Thread& thread) {
  const RuntimeClass* asker = nullptr;
  thread.walkFrames([&](const FrameInfo& frame) {
    asker = frame.method->owner;
    return asker->name == "java/lang/ClassLoader";
  });
  return asker != nullptr && !asker->isJdkCode;
}

bool makeSystemLoader(Thread& thread, RuntimeField& /*field*/) {
  if (installSystemLoader(thread)) return true;
  // This thread is constructing it. The JDK's own code, which believes that start-up is over, gets the built-in one.
  if (!isAskedByGuest(thread)) return false;
  throwJava("java.lang.IllegalStateException",
            "getSystemClassLoader cannot be called during the system class loader instantiation");
}

bool makeModuleLayer(Thread& thread, RuntimeField& /*field*/) { return startModuleLayer(thread); }

/// Reflection.<clinit> only lists the members that reflection hides, which getCallerClass() can do without.
bool makeReflectionFilters(Thread& thread, RuntimeField& field) {
  return StartUp::of(thread).reflectionFilters.run(
      thread, [&] { invokeBytecode(thread, executableOf(thread, methodOf(*field.owner, "<clinit>")), nullptr); });
}

struct Guard {
  std::string_view className;
  std::string_view field;
  Stage stage;
  /// A stage that runs at each read must be cheap, and exempts its own work from the limits.
  bool runsOften = false;
};

constexpr Guard kGuards[] = {
    {kSharedSecrets, "javaLangAccess", makeLangAccess},
    {kSharedSecrets, "javaLangReflectAccess", makeReflectAccess},
    {kSharedSecrets, "javaLangRefAccess", makeReferenceAccess},
    {kSystem, "props", makeProperties},
    {kSystem, "lineSeparator", makeLineSeparator},
    {kSystem, "in", makeStream<StandardStream::In>, true},
    {kSystem, "out", makeStream<StandardStream::Out>, true},
    {kSystem, "err", makeStream<StandardStream::Err>, true},
    {kSystem, "initialIn", makeInitialStream<StandardStream::In>},
    {kSystem, "initialErr", makeInitialStream<StandardStream::Err>},
    {kSystem, "initialErrStream", makeInitialStream<StandardStream::Err>},
    {kSystem, "bootLayer", makeModuleLayer},
    {kReflection, "fieldFilterMap", makeReflectionFilters},
    {kReflection, "methodFilterMap", makeReflectionFilters},
    {kReflection, "ALL_MEMBERS", makeReflectionFilters},
    {"jdk/internal/misc/VM", "savedProps", makeSavedProperties},
    {"java/nio/charset/Charset", "defaultCharset", makeDefaultCharset},
    {"java/lang/ClassLoader", "scl", makeSystemLoader},
    {"java/lang/ModuleLayer", "CLV", makeModuleLayer},
    {"jdk/internal/module/ServicesCatalog", "CLV", makeModuleLayer},
};

const Guard* guardOf(const RuntimeField& field) {
  if (field.type != 'L' || !field.flags().isStatic() || !field.owner->isJdkCode) return nullptr;
  for (const Guard& guard : kGuards) {
    if (field.owner->name == guard.className && field.name() == guard.field) return &guard;
  }
  return nullptr;
}

bool runStage(Thread& thread, const Guard& guard, RuntimeField& field) {
  std::optional<ExemptScope> exempt;
  if (!guard.runsOften) exempt.emplace(thread);
  const LocalScope scope(thread);
  return guard.stage(thread, field);
}

/// For fields that only some versions have.
template <class T>
void setStaticIfPresent(const RuntimeClass& type, std::string_view name, T value) {
  if (const RuntimeField* field = type.findField(name)) storeVolatile(field->staticAddress(), value);
}

void describeVm(Thread& thread, const RuntimeClass& vm) {
  constexpr std::int32_t kBooted = 4;
  setStatic(vm, "initLevel", kBooted);
  setStatic(vm, "directMemory", directMemoryLimit(thread));
  setStaticIfPresent<std::int32_t>(vm, "classFileMajorVersion", thread.world().get<Loaders>().highestMajorVersion());
}

void describeMachine(const RuntimeClass& constants) {
  setStatic<std::int32_t>(constants, "ADDRESS_SIZE0", sizeof(void*));
  setStatic(constants, "PAGE_SIZE", static_cast<std::int32_t>(os::pageSize()));
  setStatic(constants, "BIG_ENDIAN", std::endian::native == std::endian::big);
  setStatic(constants, "UNALIGNED_ACCESS", true);
}

/// The JDK's own goes through MethodHandles.Lookup, which costs dozens of classes. JDK 17's initializer makes
/// one too, and never uses it.
void initializeForSecrets(Thread& thread, Ref mirror) { initializeClass(thread, classOf(mirror), "the JDK"); }

}  // namespace

bool Jdk::beforeFieldAccess(Thread& thread, RuntimeField& field, bool isWrite) {
  const Guard* guard = guardOf(field);
  // Only System.setProperties writes what a later stage would overwrite.
  if (guard == nullptr || (isWrite && guard->stage != makeProperties)) return true;
  return runStage(thread, *guard, field);
}

std::optional<Ref> Jdk::valueForPlugin(Thread& thread, const RuntimeField& field) {
  if (field.owner->name != kSystem || !field.owner->isJdkCode) return std::nullopt;
  if (field.name() == "in") return startUp_->streams.readForPlugin(thread, StandardStream::In);
  if (field.name() == "out") return startUp_->streams.readForPlugin(thread, StandardStream::Out);
  if (field.name() == "err") return startUp_->streams.readForPlugin(thread, StandardStream::Err);
  return std::nullopt;
}

void prepareField(Thread& thread, RuntimeField& field, Ref object) {
  if (const Guard* guard = guardOf(field)) {
    initializeClass(thread, *field.owner, "reflection");
    runStage(thread, *guard, field);
  } else if (object != nullptr && object->type().kind == ObjectKind::Mirror && field.name() == "module") {
    moduleObjectOf(thread, classOf(object));
  } else if (field.name() == "ucp" && field.owner->name == "jdk/internal/loader/BuiltinClassLoader") {
    makeUrlClassPath(thread);
  }
}

void Jdk::afterInitializer(Thread& thread, RuntimeClass& type) {
  if (type.name == "jdk/internal/misc/VM") {
    describeVm(thread, type);
  } else if (type.name == "jdk/internal/misc/UnsafeConstants") {
    describeMachine(type);
  } else if (type.name == kSystem) {
    constexpr std::int32_t kNeverAllowed = 1;
    setStaticIfPresent(type, "allowSecurityManager", kNeverAllowed);
  }
}

void addBootNatives(NativeTable& natives) {
  // These patches keep java.lang.invoke and reflection's filters out of start-up.
  natives.add(kSharedSecrets,
              {{"<clinit>", patch<nothingToDo>, upTo(17)}, {"ensureClassInitialized", patch<initializeForSecrets>}});
  natives.add(kReflection, {{"<clinit>", patch<nothingToDo>}});
  addClassContextNatives(natives);
  addLoaderObjectNatives(natives);
  addModuleLayerNatives(natives);
  addModuleNatives(natives);
  addPackageNatives(natives);
  addPropertyNatives(natives);
  addResourceNatives(natives);
  addResourceUrlNatives(natives);
}

}  // namespace classload::vm
