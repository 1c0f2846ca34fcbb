// What a plug-in has registered with JDBC, JMX, java.security and ImageIO.

#include "jdk/plugins/leftovers/removal.hpp"
#include "model/inheritance.hpp"

namespace classload::vm {
namespace {

void unregisterMBean(Removal& removal, Ref server, Ref name, Ref bean) {
  Thread& thread = removal.thread;
  // The plug-in's next version may take the name as soon as it is free.
  const auto isRegistered = [&] {
    return callVirtual<Ref>(thread, getField(thread, server, "repository"), "retrieve", {}, name) == bean;
  };
  const auto politely = [&] {
    if (isRegistered()) callVirtual(thread, server, "unregisterMBean", {}, name);
  };
  // Without preDeregister(), which can refuse.
  const auto byForce = [&] {
    if (isRegistered()) callVirtual<Ref>(thread, server, "unregisterFromRepository", {}, nullptr, bean, name);
  };
  if (removal.attempt(politely) || removal.attempt(byForce)) {
    removal.note("unregistered the MBean " + toUtf8(getField(thread, name, "_canonicalName")));
  }
}

}  // namespace

/// DriverManager.deregisterDriver() serves only the driver's own classes, and gives up if the DriverAction throws.
void cleanDrivers(Removal& removal, const RuntimeClass& driverManager) {
  Thread& thread = removal.thread;
  Ref drivers = getStatic(thread, driverManager, "registeredDrivers");
  for (Ref entry : removal.belongings().elementsOf(drivers, "java/sql/DriverInfo")) {
    Ref driver = removal.belongings().ownInShared(getField(thread, entry, "driver"));
    if (driver == nullptr) {
      removal.noteHolder("removed a JDBC driver's action", removal.clear(entry, fieldOf(entry->type(), "da")));
    } else if (removal.removeFromList(drivers, entry)) {
      if (Ref action = getField(thread, entry, "da")) {
        removal.attempt([&] { callVirtual(thread, action, "deregister", "()V"); });
      }
      removal.note("deregistered the JDBC driver " + describeOwn(driver));
    }
  }
}

void cleanProviders(Removal& removal, Ref list) {
  Thread& thread = removal.thread;
  for (Ref provider : removal.belongings().elementsOf(getField(thread, list, "configs"), "java/security/Provider")) {
    if (!removal.belongings().isOwn(provider)) continue;
    Ref name = getField(thread, provider, "name");
    removal.attempt([&] {
      constexpr std::string_view kSecurity = "java/security/Security";
      // The list may be an old one, and a neighbour may have a provider of that name now.
      if (callStatic<Ref>(thread, kSecurity, "getProvider", {}, name) != provider) return;
      callStatic(thread, kSecurity, "removeProvider", {}, name);
      removal.note(concat("removed the security provider \"", toUtf8(name), "\", ", describeOwn(provider)));
    });
  }
}

void cleanListeners(Removal& removal, Ref broadcaster) {
  Thread& thread = removal.thread;
  const Belongings& belongings = removal.belongings();
  if (belongings.isOwn(broadcaster)) return;
  const bool isPlatforms = inheritsFromJdk(broadcaster->type(), "sun/management/NotificationEmitterSupport");
  Ref list = getField(thread, broadcaster, "listenerList");
  for (Ref entry :
       belongings.elementsOf(list, isPlatforms ? "sun/management/NotificationEmitterSupport$ListenerInfo"
                                               : "javax/management/NotificationBroadcasterSupport$ListenerInfo")) {
    Ref listener = getField(thread, entry, "listener");
    Ref filter = getField(thread, entry, "filter");
    Ref handback = getField(thread, entry, "handback");
    Ref own = nullptr;
    for (Ref part : {listener, filter, handback}) own = own != nullptr ? own : belongings.ownIn(part);
    if (own == nullptr) continue;
    const auto remove = [&] {
      callVirtual(thread, broadcaster, "removeNotificationListener",
                  "(Ljavax/management/NotificationListener;Ljavax/management/NotificationFilter;Ljava/lang/Object;)V",
                  listener, filter, handback);
    };
    if (isPlatforms ? removal.attempt(remove) : removal.removeFromList(list, entry)) {
      removal.noteHolder("removed an MBean's notification listener", own);
    }
  }
}

void cleanMBeans(Removal& removal, Ref server) {
  Thread& thread = removal.thread;
  std::vector<Ref> entries;
  removal.alone([&] {
    entries =
        removal.belongings().elementsOf(getField(thread, server, "repository"), "com/sun/jmx/mbeanserver/NamedObject");
  });
  for (Ref entry : entries) {
    Ref bean = getField(thread, entry, "object");
    if (removal.belongings().ownInShared(bean) != nullptr)
      unregisterMBean(removal, server, getField(thread, entry, "name"), bean);
  }
}

void cleanImageProviders(Removal& removal, Ref registry) {
  Thread& thread = removal.thread;
  std::vector<Ref> providers;
  removal.alone([&] {
    providers =
        removal.belongings().elementsOf(getField(thread, registry, "map"), "javax/imageio/spi/RegisterableService");
  });
  for (Ref provider : providers) {
    if (!removal.belongings().isOwn(provider)) continue;
    // The provider is told last, so it has gone even if it throws.
    removal.attempt([&] { callVirtual<bool>(thread, registry, "deregisterServiceProvider", {}, provider); });
    removal.note("deregistered the ImageIO provider " + describeOwn(provider));
  }
}

}  // namespace classload::vm
