// What a plug-in has left in the JDK's static fields and caches. Caches of soft references, such as those for resource
// bundles, serialization and lambda forms, need no rule: the collector clears the references.

#include <algorithm>

#include "jdk/plugins/leftovers/removal.hpp"
#include "loader/loaders.hpp"
#include "model/inheritance.hpp"
#include "runtime/monitors.hpp"

namespace classload::vm {
namespace {

struct MapEntry {
  Ref key;
  Ref value;
};

/// The entries of one of the JDK's hash tables. An entry whose weak key has been collected has a null key.
std::vector<MapEntry> entriesOf(Removal& removal, Ref map) {
  Thread& thread = removal.thread;
  std::vector<MapEntry> entries;
  for (Ref node : removal.belongings().elementsOf(map, "java/util/Map$Entry")) {
    if (node->type().name == "java/util/concurrent/ConcurrentHashMap$TreeBin") node = getField(thread, node, "first");
    for (; node != nullptr; node = getField(thread, node, "next")) {
      const bool isWeak = node->type().kind == ObjectKind::WeakReference;
      const bool isConcurrent = inheritsFromJdk(node->type(), "java/util/concurrent/ConcurrentHashMap$Node");
      entries.push_back({isWeak ? thread.keep(node->peer<HeapObject>()) : getField(thread, node, "key"),
                         getField(thread, node, isConcurrent ? "val" : "value")});
    }
  }
  return entries;
}

bool removeKey(Thread& thread, Ref map, Ref key) {
  return callVirtual<Ref>(thread, map, "remove", "(Ljava/lang/Object;)Ljava/lang/Object;", key) != nullptr;
}

/// The lock that guards any other map is not known.
bool isThreadSafeMap(const RuntimeClass& type) {
  return type.isJdkCode &&
         (inheritsFromJdk(type, "java/util/concurrent/ConcurrentHashMap") ||
          inheritsFromJdk(type, "java/util/Hashtable") || type.name == "java/util/Collections$SynchronizedMap");
}

std::string describeStatic(const RuntimeField& field) { return concat(field.owner->binaryName(), '.', field.name()); }

bool isSystemProperties(const RuntimeField& field) {
  return field.name() == "props" && field.owner->name == "java/lang/System";
}

/// A value that merely contains something of the plug-in may be a registry that everyone needs. A property is none.
void cleanStaticMap(Removal& removal, const RuntimeField& field, Ref map) {
  const Belongings& belongings = removal.belongings();
  const bool isProperties = isSystemProperties(field);
  for (const MapEntry& entry : entriesOf(removal, map)) {
    Ref own = belongings.isOwn(entry.key) ? entry.key : entry.value;
    if (!belongings.isOwn(own)) own = isProperties ? belongings.ownIn(entry.value) : nullptr;
    if (own == nullptr || entry.key == nullptr) continue;
    bool wasThere = false;
    removal.attempt([&] { wasThere = removeKey(removal.thread, map, entry.key); });
    if (!wasThere) continue;
    const bool hasName = entry.key->type().name == "java/lang/String";
    const std::string name = hasName ? concat(" \"", toUtf8(entry.key), '"') : "";
    removal.noteHolder(isProperties ? "removed the system property" + name
                                    : concat("removed the entry", name, " of ", describeStatic(field)),
                       own);
  }
}

/// Whether programs are meant to set this field, as with CookieHandler.setDefault().
bool hasPublicSetter(const RuntimeField& field) {
  if (!field.owner->name.starts_with("java")) return false;
  const std::string descriptor = concat('(', field.descriptor(), ")V");
  return std::ranges::any_of(field.owner->methods, [&](const RuntimeMethod& method) {
    return method.flags().isStatic() && method.flags().isPublic() && method.name().text().starts_with("set") &&
           method.descriptor() == descriptor;
  });
}

/// Null stands for "not set" in nearly all of the JDK's defaults. These are the exceptions.
Ref defaultFor(Thread& thread, const RuntimeField& field, Ref old) {
  if (field.descriptor() == "Ljava/net/ProxySelector;")
    return construct(thread, "sun/net/spi/DefaultProxySelector", "()V");
  if (field.descriptor() == "Ljavax/net/ssl/HostnameVerifier;") {
    return thread.newObject(initializedBootClass(thread, "javax/net/ssl/HttpsURLConnection$DefaultHostnameVerifier"));
  }
  if (!isSystemProperties(field)) return nullptr;
  Ref properties = construct(thread, "java/util/Properties", "(I)V", 0);
  setField(properties, "map", getField(thread, old, "map"));
  setField(properties, "defaults", getField(thread, old, "defaults"));
  return properties;
}

}  // namespace

void cleanStatics(Removal& removal, const RuntimeClass& type) {
  Thread& thread = removal.thread;
  const Belongings& belongings = removal.belongings();
  if (type.staticReferenceCount == 0) return;
  for (const RuntimeField& field : type.fields) {
    if (field.type != 'L' || !field.flags().isStatic()) continue;
    Ref value = readField<Ref>(thread, field.staticAddress());
    if (value == nullptr) continue;
    if (isThreadSafeMap(value->type())) {
      cleanStaticMap(removal, field, value);
    } else if (!field.flags().isFinal() && (belongings.isOwn(value) || hasPublicSetter(field))) {
      Ref own = belongings.ownInShared(value);
      const auto reset = [&] {
        storeReference<Write::CompareAndExchange>(field.staticAddress(), defaultFor(thread, field, value), value);
      };
      if (own != nullptr && removal.attempt(reset)) {
        removal.note(concat("reset ", describeStatic(field), ", which held ", describeOwn(own)));
      }
    }
  }
}

/// A class keeps the values that any ClassValue has computed for it. One that is removed is computed again.
void cleanClassValues(Removal& removal, Ref mirror) {
  Thread& thread = removal.thread;
  Ref map = getField(thread, mirror, "classValueMap");
  if (map == nullptr || removal.belongings().isOwn(mirror)) return;
  std::vector<MapEntry> entries;
  removal.alone([&] { entries = entriesOf(removal, getField(thread, map, "table")); });
  for (const MapEntry& entry : entries) {
    Ref own = removal.belongings().ownIn(entry.value);
    const auto remove = [&] {
      const MonitorGuard lock(thread, map);
      removeKey(thread, map, entry.key);
      callVirtual(thread, map, "sizeCache", "(I)V", getField(thread, map, "cacheArray")->length());
    };
    if (own != nullptr && removal.attempt(remove)) removal.noteHolder("removed an entry of a ClassValue", own);
  }
}

/// Introspector.flushFromCaches() reaches only the cache of the caller's thread group.
void cleanBeanInfos(Removal& removal, Ref context) {
  Thread& thread = removal.thread;
  std::vector<MapEntry> entries;
  removal.alone([&] { entries = entriesOf(removal, getField(thread, context, "beanInfoCache")); });
  for (const MapEntry& entry : entries) {
    Ref own = removal.belongings().isOwn(entry.key) ? entry.key : removal.belongings().ownIn(entry.value);
    if (own != nullptr && removal.attempt([&] { callVirtual(thread, context, "removeBeanInfo", {}, entry.key); })) {
      removal.noteHolder("removed a BeanInfo of java.beans.Introspector", own);
    }
  }
}

/// The jar of a `jar:` URL stays open for good, and would give the plug-in's next version its old content. A neighbour
/// may be reading it, so it is only forgotten here, and its Cleaner closes it.
void cleanJarCache(Removal& removal, Ref factory) {
  Thread& thread = removal.thread;
  const Belongings& belongings = removal.belongings();
  std::vector<MapEntry> entries;
  removal.alone([&] { entries = entriesOf(removal, getStatic(thread, factory->type(), "urlCache")); });
  for (const MapEntry& entry : entries) {
    if (!belongings.isMadeByPlugin(entry.key) && belongings.ownIn(entry.value) == nullptr) continue;
    removal.attempt([&] {
      callVirtual(thread, factory, "close", "(Ljava/util/jar/JarFile;)V", entry.key);
      Ref name = callVirtual<Ref>(thread, entry.key, "getName", "()Ljava/lang/String;");
      removal.note(concat("removed ", toUtf8(name), " from the cache of jar: URLs"));
    });
  }
}

/// While a zip file system is registered, nobody can open that file again. Its close() would write the changes that the
/// plug-in has not finished, which `java` drops too. Its file closes with the plug-in's others.
void cleanZipFileSystems(Removal& removal, Ref provider) {
  Thread& thread = removal.thread;
  Ref registered = getField(thread, provider, "filesystems");
  std::vector<MapEntry> entries;
  removal.alone([&] { entries = entriesOf(removal, registered); });
  for (const MapEntry& entry : entries) {
    if (!removal.belongings().isMadeByPlugin(entry.value)) continue;
    removal.attempt([&] {
      const MonitorGuard lock(thread, registered);
      setField(entry.value, "isOpen", false);
      removeKey(thread, registered, entry.key);
      removal.note("closed the zip file system " +
                   toUtf8(callVirtual<Ref>(thread, entry.key, "toString", "()Ljava/lang/String;")));
    });
  }
}

/// A handle remembers its latest asType(). The plug-in's own handles do so too, so this is not worth a sentence.
void cleanMethodHandle(Removal& removal, Ref handle) {
  Thread& thread = removal.thread;
  Ref adapted = getField(thread, handle, "asTypeCache");
  if (adapted != nullptr && removal.belongings().ownInShared(getField(thread, adapted, "type")) != nullptr) {
    setField<Ref>(handle, "asTypeCache", nullptr);
  }
}

/// A throwable keeps the classes that were on the stack, and libraries make constants of some. Its trace becomes text.
void cleanBacktrace(Removal& removal, Ref throwable) {
  Thread& thread = removal.thread;
  const Belongings& belongings = removal.belongings();
  Ref backtrace = getField(thread, throwable, "backtrace");
  if (backtrace == nullptr || backtrace->type().kind != ObjectKind::ReferenceArray || belongings.isOwn(throwable))
    return;
  if (std::ranges::none_of(backtrace->elements<Ref>(), [&](Ref part) { return belongings.isOwn(part); })) return;
  removal.attempt([&] {
    const MonitorGuard lock(thread, throwable);
    call<Ref>(thread, methodOf(*throwable->type().lineage[1], "getOurStackTrace"), throwable);
    setField<Ref>(throwable, "backtrace", nullptr);
  });
}

}  // namespace classload::vm
