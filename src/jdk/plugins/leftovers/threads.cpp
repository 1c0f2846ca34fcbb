// What the threads that outlive a plug-in hold of it.

#include <algorithm>

#include "jdk/boot/loader_objects.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "jdk/plugins/leftovers/removal.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

/// Before JDK 19, a group lists its threads and holds its subgroups.
bool groupsHaveMembers(const Thread& thread) { return Jdk::of(thread).version() < 19; }

std::string describeThread(Thread& thread, Ref object) {
  Ref name = getField(thread, object, "name");
  return name == nullptr ? "a thread" : concat("the thread \"", toUtf8(name), '"');
}

/// Describes the thread that has this entry. Call it in alone().
std::string threadWithLocal(Removal& removal, Ref entry) {
  Thread& thread = removal.thread;
  const auto addEntriesOf = [&](Thread& each) {
    if (each.object == nullptr) return;
    for (Ref map :
         {getField(thread, each.object, "threadLocals"), getField(thread, each.object, "inheritableThreadLocals")}) {
      Ref table = map == nullptr ? nullptr : getField(thread, map, "table");
      if (table == nullptr) continue;
      const std::string name = describeThread(thread, each.object);
      for (Ref local : table->elements<Ref>()) removal.threadsOfLocals[local] = name;
    }
  };
  if (removal.threadsOfLocals.empty()) thread.world().get<Threads>().forEach(addEntriesOf);
  return removal.threadsOfLocals.try_emplace(entry, "a thread").first->second;
}

Side ownerOfKey(Removal& removal, Ref key) {
  const Belongings& belongings = removal.belongings();
  if (const Side user = belongings.userOf(key); user != Side::Shared) return user;
  if (belongings.ownIn(key) != nullptr) return Side::Plugin;
  const bool hasSupplier = key->type().name == "java/lang/ThreadLocal$SuppliedThreadLocal";
  const Side maker = belongings.ownerOf(hasSupplier ? getField(removal.thread, key, "supplier") : key);
  return maker == Side::Neighbour ? maker : Side::Shared;
}

/// The nearest of `group` and its ancestors that is not the plug-in's.
Ref survivingGroup(Removal& removal, Ref group) {
  while (removal.belongings().isOwn(group)) group = getField(removal.thread, group, "parent");
  return group;
}

}  // namespace

/// Only its thread may change a table of thread locals. So the entry stays, and looks as if its key had been collected.
void cleanThreadLocal(Removal& removal, Ref entry) {
  Thread& thread = removal.thread;
  Ref key = thread.keep(entry->peer<HeapObject>());
  Ref value = getField(thread, entry, "value");
  const Side keyOwner = key == nullptr ? Side::Shared : ownerOfKey(removal, key);
  if (keyOwner == Side::Neighbour) return;
  Ref own = removal.belongings().ownIn(value);
  // Nobody can read the value of a collected key, whoever's it was.
  if (key == nullptr && own == nullptr) return setField<Ref>(entry, "value", nullptr);
  if (own == nullptr && keyOwner != Side::Plugin) return;

  // A thread that has found the entry and is about to write to it must finish first, or its new value would be lost.
  bool isRemoved = false;
  removal.awaitAlone([&] {
    if (removal.isInUse(entry, "set") || removal.isInUse(entry, "replaceStaleEntry")) return false;
    if (getField(thread, entry, "value") != value) return true;
    entry->setPeer(nullptr);
    const std::string what = "removed a thread local of " + threadWithLocal(removal, entry);
    Ref held = own != nullptr ? own : value;
    removal.note(held != nullptr ? concat(what, " that held ", describeOwn(held)) : what);
    return isRemoved = true;
  });
  if (!isRemoved) return;
  // One that is about to read it still gets the old value, and is given the time to drop that.
  removal.awaitAlone([&] {
    if (removal.isInUse(entry)) return false;
    setField<Ref>(entry, "value", nullptr);
    return own == nullptr || !removal.isInUse(own);
  });
}

void cleanThread(Removal& removal, Ref object) {
  Thread& thread = removal.thread;
  Ref settings = settingsOf(thread, object);
  if (removal.belongings().isOwn(object)) return;
  // A Thread that has ended keeps its context loader, and anyone may keep that Thread. That is not worth a sentence.
  const bool isAlive = getField<std::int64_t>(thread, object, "eetop") != 0;
  const auto note = [&](std::string_view what, Ref own) {
    if (own != nullptr && isAlive) {
      removal.note(
          concat("reset the ", what, " of ", describeThread(thread, object), ", which held ", describeOwn(own)));
    }
  };
  const RuntimeClass& type = object->type();
  note("context class loader",
       removal.replace(object, fieldOf(type, "contextClassLoader"), [&](Ref) { return systemLoaderObject(thread); }));
  note("uncaught exception handler", removal.clear(object, fieldOf(type, "uncaughtExceptionHandler")));
  removal.clear(object, fieldOf(type, "parkBlocker"));  // a wait that a stop has ended leaves it set
  if (Jdk::of(thread).version() < 24) {
    note("access control context", removal.clear(object, fieldOf(type, "inheritedAccessControlContext")));
  }
  if (settings == nullptr) return;  // a virtual thread has no group
  const ThreadStatus status = getField<ThreadStatus>(thread, settings, "threadStatus");
  // Since JDK 19, a thread that has ended keeps its Runnable.
  if (status == ThreadStatus::Terminated && settings != object)
    removal.clear(settings, fieldOf(settings->type(), "task"));
  Ref left = removal.replace(settings, fieldOf(settings->type(), "group"), [&](Ref old) {
    Ref group = survivingGroup(removal, old);
    if (isAlive && groupsHaveMembers(thread)) {
      callVirtual(thread, group, "addUnstarted", "()V");
      callVirtual(thread, group, "add", "(Ljava/lang/Thread;)V", object);
    }
    return group;
  });
  if (left != nullptr && status != ThreadStatus::Terminated) {
    removal.note(concat("moved ", describeThread(thread, object), " out of the thread group ", describeOwn(left)));
  }
}

void cleanThreadGroup(Removal& removal, Ref group) {
  Thread& thread = removal.thread;
  const Belongings& belongings = removal.belongings();
  Ref parent = getField(thread, group, "parent");
  if (!belongings.isOwn(group)) {
    if (belongings.isOwn(parent)) setField(group, "parent", survivingGroup(removal, parent));
    return;
  }
  if (parent == nullptr || !groupsHaveMembers(thread)) return;
  Ref siblings = getField(thread, parent, "groups");
  if (std::ranges::count(belongings.elementsOf(siblings, "java/lang/ThreadGroup"), group) == 0) return;
  if (removal.attempt([&] { callVirtual(thread, parent, "remove", "(Ljava/lang/ThreadGroup;)V", group); })) {
    removal.note("removed the thread group " + describeOwn(group));
  }
}

}  // namespace classload::vm
