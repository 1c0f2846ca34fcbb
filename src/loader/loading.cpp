#include "loader/loading.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/class_access.hpp"
#include "loader/constraints.hpp"
#include "loader/definition.hpp"
#include "loader/error_facts.hpp"
#include "loader/loaders.hpp"
#include "loader/loading_lock.hpp"
#include "loader/modules.hpp"
#include "model/class_factory.hpp"

namespace classload::vm {
namespace {

constexpr const char* kClassNotFound = "java.lang.ClassNotFoundException";

void announceStep(Mutator& mutator, EventKind kind, const Loader& loader, std::string_view name,
                  std::string_view detail = {}) {
  if (!mutator.world().events.active()) return;
  mutator.publish({kind, binaryName(name), loader.name(), loader.id(), {}, std::string(detail)});
}

RuntimeClass* callDelegate(Mutator& mutator, const Loader* asker, Loader& loader, std::string_view name,
                           SearchTrail& trail) {
  LoaderDelegate& delegate = delegateOf(loader);
  // A built-in loader locks only its own search. Java code has locks of its own, and one more could deadlock with them.
  if (loader.kind() != LoaderKind::Host) {
    return asker != nullptr ? delegate.loadForChild(mutator, loader, name, trail)
                            : delegate.load(mutator, loader, name, trail);
  }
  const LoadingLock lock(mutator, loader, name);
  if (RuntimeClass* known = loader.findLoaded(name)) return known;
  try {
    return delegate.load(mutator, loader, name, trail);
  } catch (const ClassNotFoundException& miss) {  // host code may report a miss in this way
    trail.cause = std::make_shared<ClassNotFoundException>(miss);
    trail.noteMiss(loader);
    return nullptr;
  }
}

RuntimeClass* request(Mutator& mutator, const Loader* asker, Loader& asked, std::string_view name, SearchTrail& trail) {
  announceStep(mutator, EventKind::Requested, asked, name);
  RuntimeClass* found = nullptr;
  mutator.recurse([&] { found = callDelegate(mutator, asker, asked, name, trail); });
  if (found != nullptr) {
    mutator.keep(*found->space);
  } else {
    announceStep(mutator, EventKind::NotFound, asked, name);
  }
  return found;
}

/// The first request of a search. For a Java caller, it turns a SourceError into a ClassNotFoundException.
RuntimeClass* startSearch(Mutator& mutator, Loader& loader, std::string_view name, SearchTrail& trail) {
  if (name.starts_with('[') || !isValidClassName(name)) return nullptr;
  try {
    return request(mutator, nullptr, loader, name, trail);
  } catch (const SourceError& error) {
    if (!mutator.hasFrames()) throw;
    throw ClassNotFoundException({.javaType = kClassNotFound,
                                  .message = binaryName(name),
                                  .cause = std::make_shared<JavaException>("java.io.IOException", error.what())});
  }
}

/// The class of an array's elements, or else `name` itself.
std::string_view elementNameOf(std::string_view name) {
  const std::string_view element = name.substr(dimensionsOf(name));
  return element.size() < name.size() && isValidClassName(name) ? classNameOf(element) : name;
}

RuntimeClass* tryLoadArray(Mutator& mutator, Loader& loader, std::string_view name, SearchTrail& trail) {
  if (!isValidClassName(name)) return nullptr;
  const std::size_t dimensions = dimensionsOf(name);
  RuntimeClass* type = name[dimensions] == 'L' ? tryLoadClass(mutator, loader, elementNameOf(name), trail)
                                               : &primitiveClass(mutator, name[dimensions]);
  for (std::size_t i = 0; type != nullptr && i < dimensions; ++i) type = &arrayClassOf(mutator, *type);
  return type;
}

/// A line for each loader that searched: "\n  plugin     not in cart.jar".
std::string describeTrail(Mutator& mutator, std::string_view name, const SearchTrail& trail) {
  std::size_t width = 0;
  for (const Loader* loader : trail.searched) width = std::max(width, loader->name().size());
  std::string text;
  for (auto at = trail.searched.begin(); at != trail.searched.end(); ++at) {
    const Loader& loader = **at;
    if (std::find(trail.searched.begin(), at, &loader) != at) continue;
    const std::string padding(width + 2 - loader.name().size(), ' ');
    text += concat("\n  ", loader.name(), padding, delegateOf(loader).describeMiss(mutator, name));
  }
  return text;
}

/// What a Java loader threw is passed on; anything else is the cause of a new exception.
JavaException::Parts notFoundParts(std::string_view name, const std::shared_ptr<const JavaException>& cause) {
  if (cause && (cause->javaType() == kClassNotFound || dynamic_cast<const ClassNotFoundException*>(cause.get()))) {
    return cause->parts();
  }
  return {
      .javaType = kClassNotFound, .message = binaryName(name), .cause = cause, .facts = factsOfMiss(name, cause.get())};
}

[[noreturn]] void throwNoClassDefFound(Mutator& mutator, const Loader& loader, std::string_view name,
                                       const std::string& user, const SearchTrail& trail) {
  const std::string_view missing = elementNameOf(name);
  JavaException::Parts parts{.javaType = "java.lang.NoClassDefFoundError", .message = modifiedToUtf8(name)};
  parts.account = user.empty() ? concat("asked of loader \"", loader.name(), '"') : "needed by " + user;
  parts.account += describeTrail(mutator, missing, trail);
  // Nothing was thrown where the bootstrap loader missed, or Java code answered with null or with another class.
  if (trail.cause || !(loader.isBootstrap() || loader.kind() == LoaderKind::Java)) {
    parts.cause = std::make_shared<ClassNotFoundException>(notFoundParts(missing, trail.cause));
  }
  parts.facts = factsOfMiss(name, parts.cause.get(), loader.id());
  throw NoClassDefFoundError(std::move(parts));
}

}  // namespace

RuntimeClass* askLoader(Mutator& mutator, Loader* asker, Loader& asked, std::string_view name, SearchTrail& trail) {
  mutator.keep(asked.space());
  if (asker != nullptr) announceStep(mutator, EventKind::Delegated, *asker, name, asked.name());
  if (RuntimeClass* known = asked.findLoaded(name)) return known;
  return asker != nullptr ? request(mutator, asker, asked, name, trail) : startSearch(mutator, asked, name, trail);
}

RuntimeClass* tryLoadClass(Mutator& mutator, Loader& loader, std::string_view name, SearchTrail& trail) {
  if (RuntimeClass* known = loader.findLoaded(name)) return known;
  if (name.starts_with('[')) return tryLoadArray(mutator, loader, name, trail);
  RuntimeClass* found = startSearch(mutator, loader, name, trail);
  // JVMS 5.3.2: a class of another name is no answer.
  if (found == nullptr || found->name != name || found->isHidden || found->isPrimitive()) return nullptr;
  if (&found->loader() == &loader) return found;
  // JVMS 5.3.4: record the initiating loader too, so that asking it again yields this same class.
  return &mutator.world().get<Loaders>().constraints().record(loader, *found);
}

RuntimeClass& loadNeededClass(Mutator& mutator, Loader& loader, std::string_view name,
                              FunctionRef<std::string()> describeUser) {
  if (RuntimeClass* known = loader.findLoaded(name)) return *known;
  const LocalScope scope(mutator);
  SearchTrail trail;
  try {
    if (RuntimeClass* found = tryLoadClass(mutator, loader, name, trail)) return *found;
  } catch (const ClassNotFoundException& error) {
    trail.cause = std::make_shared<ClassNotFoundException>(error);
  }
  throwNoClassDefFound(mutator, loader, name, describeUser(), trail);
}

RuntimeClass& loadClass(Mutator& mutator, Loader& loader, std::string_view name, const RuntimeClass* neededBy) {
  return loadNeededClass(mutator, loader, name,
                         [&] { return neededBy != nullptr ? describeWithOrigin(*neededBy) : ""; });
}

void throwClassNotFound(Mutator& mutator, Loader& loader, std::string_view name, const SearchTrail& trail) {
  const std::string_view missing = elementNameOf(name);
  JavaException::Parts parts = notFoundParts(missing, trail.cause);
  if (!trail.searched.empty() || parts.account.empty()) {
    parts.account = concat("asked of loader \"", loader.name(), '"', describeTrail(mutator, missing, trail));
    // The old facts may point into the old account.
    if (parts.facts && parts.facts->nearMissesAt) parts.facts = factsOfMiss(missing, parts.cause.get());
  }
  throw ClassNotFoundException(std::move(parts));
}

RuntimeClass& bootClass(Mutator& mutator, std::string_view name) {
  return loadClass(mutator, mutator.world().get<Loaders>().bootstrap(), name, nullptr);
}

RuntimeClass& loadType(Mutator& mutator, const RuntimeClass& user, std::string_view descriptor) {
  if (!isReference(descriptor[0])) return primitiveClass(mutator, descriptor[0]);
  return loadClass(mutator, user.loader(), classNameOf(descriptor), &user);
}

RuntimeClass& arrayClassOf(Mutator& mutator, RuntimeClass& component) {
  return *publishOnce(component.arrayClass, [&] {
    RuntimeClass& object = bootClass(mutator, "java/lang/Object");
    const std::array interfaces{&bootClass(mutator, "java/lang/Cloneable"),
                                &bootClass(mutator, "java/io/Serializable")};
    RuntimeClass& made = makeArrayClass(component, object, interfaces);
    made.package = component.package;
    made.origin = component.origin;
    return &made;
  });
}

RuntimeClass& primitiveClass(Mutator& mutator, char type) {
  Loaders& loaders = mutator.world().get<Loaders>();
  return *publishOnce(loaders.primitiveSlot(type), [&] {
    ClassSpace& space = loaders.bootstrap().space();
    RuntimeClass& made = makePrimitiveClass(space, type);
    made.package = &packageIn(loaders.bootstrap(), "java/lang");
    made.origin = &space.arena().make<ClassOrigin>();
    return &made;
  });
}

}  // namespace classload::vm
