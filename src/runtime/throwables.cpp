#include "runtime/throwables.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "heap/heap.hpp"
#include "link/initialization.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/class_library.hpp"
#include "runtime/fields.hpp"
#include "runtime/stopper.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

/// Causes may all share one large message, of which each gets a copy outside the heap.
constexpr std::size_t kMostCauses = 16;

using Parts = JavaException::Parts;

/// What `Parts::original` points to.
struct Original {
  Original(Thread& thread, Ref throwable) : root(thread, throwable, "an exception on its way through C++") {}
  GlobalRoot root;
};

const RuntimeClass& throwableClassOf(Ref throwable) { return *throwable->type().lineage[1]; }

Ref fieldOfThrowable(Thread& thread, Ref throwable, std::string_view name) {
  return thread.keep(throwable->load<Ref>(fieldOf(throwableClassOf(throwable), name).offset));
}

[[noreturn]] void raiseAsClassOf(Ref throwable, Parts parts) {
  for (const RuntimeClass* type = &throwable->type(); type != nullptr; type = type->superclass) {
    if (type->isJdkCode) raiseIfKnown(type->binaryName(), parts);
  }
  throw JavaException(std::move(parts));
}

/// Calls an accessor of Throwable, which a subclass may override. If that fails, the field has to do.
Ref askThrowable(Thread& thread, Ref throwable, std::string_view method, std::string_view field) {
  if (RuntimeMethod* declared = throwableClassOf(throwable).findMethod(method)) {
    try {
      return call<Ref>(thread, dispatch(throwable->type(), *declared), throwable);
    } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch)
    }
  }
  return fieldOfThrowable(thread, throwable, field);
}

enum class Detail : std::uint8_t { FieldsOnly, ForTheHost };

/// `outer` are the throwables that this one is a cause of. A cycle ends where it meets one of them again.
Parts describe(Thread& thread, Ref throwable, Detail detail, std::vector<Ref> outer = {}) {
  const bool full = detail == Detail::ForTheHost;
  Parts parts{.javaType = throwable->type().binaryName()};
  if (Ref message = full ? askThrowable(thread, throwable, "getMessage", "detailMessage")
                         : fieldOfThrowable(thread, throwable, "detailMessage")) {
    parts.message = toUtf8(message);
  }
  Ref cause =
      full ? askThrowable(thread, throwable, "getCause", "cause") : fieldOfThrowable(thread, throwable, "cause");
  if (cause != nullptr && cause != throwable && outer.size() < kMostCauses &&
      std::find(outer.begin(), outer.end(), cause) == outer.end()) {
    outer.push_back(throwable);
    parts.cause = std::make_shared<JavaException>(describe(thread, cause, detail, std::move(outer)));
  }
  thread.errorAccounts().restore(thread, throwable, parts);
  if (full) parts.stackTrace = thread.world().get<ClassLibrary>().stackTraceOf(thread, throwable);
  return parts;
}

/// Completes the parts that have an object behind them.
Parts describeForHost(Thread& thread, const JavaException& error, bool keepsObjects) {
  Parts parts = error.parts();
  if (Ref original = originalOf(thread, error)) {
    parts = describe(thread, original, Detail::ForTheHost);
  } else if (parts.cause) {
    parts.cause = std::make_shared<JavaException>(describeForHost(thread, *parts.cause, keepsObjects));
  }
  parts.original = keepsObjects ? error.parts().original : nullptr;
  return parts;
}

/// A host may name a class of its plug-in's, so the loaders of the Java callers are asked, the nearest first.
RuntimeClass* findThrowableClass(Thread& thread, std::string_view name) {
  RuntimeClass& root = bootClass(thread, "java/lang/Throwable");
  std::vector<Loader*> loaders{&root.loader()};
  if (!name.starts_with("java/lang/")) {
    thread.walkFrames([&](const FrameInfo& frame) {
      Loader* loader = &frame.method->owner->loader();
      if (std::find(loaders.begin(), loaders.end(), loader) == loaders.end()) loaders.push_back(loader);
      return true;
    });
  }
  for (Loader* loader : loaders) {
    SearchTrail trail;
    RuntimeClass* type = tryLoadClass(thread, *loader, name, trail);
    if (type != nullptr && type->isSubclassOf(root) && !type->flags.isAbstract()) return type;
  }
  return nullptr;
}

Ref makeThrowable(Thread& thread, const JavaException& error) {
  Ref cause = error.cause() != nullptr ? throwableOf(thread, *error.cause()) : nullptr;
  std::string message = error.message();
  RuntimeClass* type = findThrowableClass(thread, internalName(error.javaType()));
  if (type == nullptr) {
    type = &bootClass(thread, "java/lang/RuntimeException");
    message = concat(error.javaType(), ": ", message);
  }
  initializeClass(thread, *type, "a throw");
  // A ClassNotFoundException's message is the name that was asked for, even an empty one.
  const bool hasMessage = !message.empty() || type->name == "java/lang/ClassNotFoundException";
  Ref made = thread.world().get<ClassLibrary>().newThrowable(thread, *type,
                                                             hasMessage ? newString(thread, message) : nullptr, cause);
  thread.errorAccounts().add(thread, made, error.parts());
  return made;
}

}  // namespace

Ref originalOf(Thread& thread, const JavaException& error) {
  const auto* original = static_cast<const Original*>(error.parts().original.get());
  const bool isOurs = original != nullptr && original->root.belongsTo(thread.world().get<Heap>());
  return isOurs ? thread.keep(original->root.get()) : nullptr;
}

JavaException::Parts partsOf(Thread& thread, Ref throwable) {
  const LocalScope scope(thread);
  Parts parts = describe(thread, throwable, Detail::FieldsOnly);
  parts.original = std::make_shared<const Original>(thread, throwable);
  return parts;
}

void throwObject(Thread& thread, Ref throwable) {
  thread.stopper().rethrowIfStop(throwable);
  raiseAsClassOf(throwable, partsOf(thread, throwable));
}

Ref throwableOf(Thread& thread, const JavaException& error) {
  if (Ref original = originalOf(thread, error)) return original;
  const auto isShortage = [](const JavaException& each) {
    return each.javaType() == "java.lang.StackOverflowError" || each.javaType() == "java.lang.OutOfMemoryError";
  };
  try {
    if (!isShortage(error)) return makeThrowable(thread, error);
  } catch (const JavaException& failure) {
    if (Ref original = originalOf(thread, failure)) return original;
    if (!isShortage(failure)) throw;
    return throwableOf(thread, failure);
  }
  // The reserves of stack and heap are there for this.
  const ExemptScope exempt(thread);
  return makeThrowable(thread, error);
}

void setPending(Thread& thread, const JavaException& error) {
  const LocalScope scope(thread);
  thread.setPendingException(throwableOf(thread, error));
}

void throwToHost(Thread& thread, const JavaException& error) {
  const LocalScope scope(thread);
  Parts parts = describeForHost(thread, error, thread.hasFrames());
  if (Ref original = originalOf(thread, error)) raiseAsClassOf(original, std::move(parts));
  JavaException::raise(std::move(parts));
}

}  // namespace classload::vm
