// What a plug-in has left in java.util.logging.

#include "jdk/plugins/leftovers/removal.hpp"
#include "model/inheritance.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kLogHandler = "java/util/logging/Handler";

/// A handler that only has the plug-in's formatter, filter or level goes on working for the others.
bool isOwnHandler(Removal& removal, Ref handler) {
  const Belongings& belongings = removal.belongings();
  if (belongings.isOwn(handler) || belongings.isMadeByPlugin(handler)) return true;
  if (inheritsFromJdk(handler->type(), "java/util/logging/MemoryHandler")) {
    return belongings.isOwn(getField(removal.thread, handler, "target"));
  }
  return inheritsFromJdk(handler->type(), "java/util/logging/StreamHandler") &&
         belongings.ownIn(getField(removal.thread, handler, "output")) != nullptr;
}

/// close() would close a stream that the handler was given, which may be System.out.
bool borrowsStream(Removal& removal, Ref handler) {
  if (!inheritsFromJdk(handler->type(), "java/util/logging/StreamHandler")) return false;
  Ref stream = getField(removal.thread, handler, "output");
  return stream != nullptr && removal.belongings().isUsedByOthers(stream);
}

/// A Level of the JDK's own class, which lets the same records pass.
Ref plainLevel(Thread& thread, Ref level) {
  Ref plain = thread.newObject(initializedBootClass(thread, "java/util/logging/Level"));
  setField(plain, "name", getField(thread, level, "name"));
  setField(plain, "value", getField<std::int32_t>(thread, level, "value"));
  return plain;
}

}  // namespace

void cleanLogger(Removal& removal, Ref logger) {
  Thread& thread = removal.thread;
  const Belongings& belongings = removal.belongings();
  Ref settings = getField(thread, logger, "config");
  if (settings == nullptr) return;
  const auto note = [&](std::string_view what, Ref own) {
    if (own == nullptr) return;
    Ref name = getField(thread, logger, "name");
    removal.note(concat("removed the ", what, ' ', describeOwn(own), " from the logger \"",
                        name == nullptr ? "" : toUtf8(name), '"'));
  };

  Ref handlers = getField(thread, settings, "handlers");
  for (Ref handler : belongings.elementsOf(handlers, kLogHandler)) {
    if (!isOwnHandler(removal, handler) || !removal.removeFromList(handlers, handler)) continue;
    note("log handler", handler);
    // Handler.close() may be called twice, as it is by LogManager.reset() for a handler of two loggers.
    removal.attempt([&] { callVirtual(thread, handler, borrowsStream(removal, handler) ? "flush" : "close", "()V"); });
  }
  if (belongings.isOwn(logger)) return;  // the LogManager holds it weakly

  note("log filter", removal.clear(settings, fieldOf(settings->type(), "filter")));
  note("log level", removal.replace(settings, fieldOf(settings->type(), "levelObject"),
                                    [&](Ref level) { return plainLevel(thread, level); }));
  note("resource bundle", removal.replace(logger, fieldOf(logger->type(), "loggerBundle"), [&](Ref) {
    return getStatic(thread, logger->type(), "NO_RESOURCE_BUNDLE");
  }));

  Ref parent = getField(thread, logger, "parent");
  Ref ancestor = parent;
  while (belongings.isOwn(ancestor)) ancestor = getField(thread, ancestor, "parent");
  if (ancestor != parent && ancestor != nullptr &&
      removal.attempt([&] { callVirtual(thread, logger, "doSetParent", {}, ancestor); })) {
    note("parent", parent);
  }
}

void cleanLogHandler(Removal& removal, Ref handler) {
  Thread& thread = removal.thread;
  if (isOwnHandler(removal, handler)) return;
  const RuntimeClass& type = handler->type();
  const auto note = [&](std::string_view what, Ref own) {
    if (own != nullptr)
      removal.note(concat("removed the ", what, ' ', describeOwn(own), " from a ", type.binaryName()));
  };
  note("log filter", removal.clear(handler, fieldOf(type, "filter")));
  note("log level",
       removal.replace(handler, fieldOf(type, "logLevel"), [&](Ref level) { return plainLevel(thread, level); }));
  note("log formatter", removal.replace(handler, fieldOf(type, "formatter"), [&](Ref) {
    return construct(thread, "java/util/logging/SimpleFormatter", "()V");
  }));
  note("error manager", removal.replace(handler, fieldOf(type, "errorManager"), [&](Ref) {
    return construct(thread, "java/util/logging/ErrorManager", "()V");
  }));
}

void cleanLogManager(Removal& removal, Ref manager) {
  Thread& thread = removal.thread;
  for (Ref listener : removal.belongings().elementsOf(getField(thread, manager, "listeners"), "java/lang/Runnable")) {
    Ref own = removal.belongings().ownIn(listener);
    if (own != nullptr &&
        removal.attempt([&] { callVirtual(thread, manager, "removeConfigurationListener", {}, listener); })) {
      removal.noteHolder("removed a listener of the LogManager", own);
    }
  }
}

}  // namespace classload::vm
