#pragma once

#include <classload/bytes.hpp>
#include <classload/code_source.hpp>
#include <classload/handles.hpp>
#include <classload/transformer.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace classload {

namespace vm {
struct LoaderState;
}

/// Whom a loader asks, and in what order. Classes of `java.*` always come from the JDK.
enum class Delegation {
  ParentFirst,  ///< its parent, then itself, as in Java
  ChildFirst,   ///< itself, then its parent
  Isolated,     ///< the JDK, then itself: the loaders in between are not asked
};

/// A class loader, and the base class of custom ones. To Java code it is a `java.lang.ClassLoader`, and a loader
/// written in Java is one of these to the host. Names are binary names ("a.b.C$D") in UTF-8.
///
/// A loader must be held by a `std::shared_ptr`, and cannot load classes before its constructor has returned. From its
/// first use, the Runtime shares ownership of it. The Runtime unloads it when neither the host nor Java code can reach
/// the loader, its classes, a child loader or a loader that depends on it. So a loader that stores handles of its own
/// classes is never unloaded: call findLoadedClass() instead of storing them. Nor are two loaders that store
/// `std::shared_ptr`s to each other: call dependOn(), and store `std::weak_ptr`s.
///
/// Any thread may call it, and the virtuals may run on several threads at once. All but name() throw RuntimeClosed
/// after the Runtime has gone, and Error if the loader is not held by a `std::shared_ptr` or has been unloaded. An
/// exception from a virtual reaches the caller. Throw SourceError to say that a location cannot be read.
class CLASSLOAD_API ClassLoader : public std::enable_shared_from_this<ClassLoader> {
 public:
  ClassLoader(const ClassLoader&) = delete;
  ClassLoader& operator=(const ClassLoader&) = delete;
  /// Runs on the thread that drops the last reference, which may be in a garbage collection. No Runtime lock is held.
  virtual ~ClassLoader();

  /// The class of that name, neither linked nor initialized; "[La.B;" names an array class. Asked again, a loader gives
  /// the same class. Throws ClassNotFoundException, LinkageError for a class that is there but cannot be defined,
  /// SecurityException, and SourceError.
  Class loadClass(std::string_view name);
  /// As loadClass(), with nullopt in place of ClassNotFoundException.
  std::optional<Class> tryLoadClass(std::string_view name);
  /// The class that this loader has defined, or has been recorded as initiating, under that name. Loads nothing.
  std::optional<Class> findLoadedClass(std::string_view name) const;

  /// The content of the first resource at `path` ("a/b/c.txt"), in the order of delegation. Throws SourceError.
  std::optional<Bytes> getResource(std::string_view path);
  /// The content of every resource at `path`, in the order of delegation. Throws SourceError.
  std::vector<Bytes> getResources(std::string_view path);

  /// A new instance of each provider of the service with this binary name, as `ServiceLoader` finds them through this
  /// loader. Throws as loadClass() does, and a JavaException for a `ServiceConfigurationError`.
  std::vector<Object> services(std::string_view name);

  /// Passes each class that this loader defines from now on through `transformer`, after those that were added earlier
  /// and before the Runtime's. It is destroyed with the loader, so it must not hold the loader or a handle of its
  /// classes. Throws Error if it is null.
  void addTransformer(Transformer transformer);

  /// Keeps `other` loaded for as long as this loader is. The garbage collector traces the dependency, so loaders that
  /// depend on each other are unloaded together. A `std::weak_ptr` to `other` can be locked in every call of this
  /// loader but its destructor. Delegation does not change: to ask `other`, override lookupClass().
  ///
  /// A constructor may call it. A dependency cannot be taken back, and a second one on the same loader, or one on this
  /// loader, does nothing. Throws Error if `other` is null, is of another Runtime or has been unloaded.
  void dependOn(const std::shared_ptr<ClassLoader>& other);
  /// The loaders that it has been made to depend on, in that order.
  std::vector<std::shared_ptr<ClassLoader>> dependencies() const;

  /// Null only for the bootstrap loader.
  std::shared_ptr<ClassLoader> getParent() const;
  /// What events and errors call it. Never throws.
  const std::string& name() const noexcept;
  /// The number that events give as `Event::loaderId`.
  std::uint64_t id() const;
  /// Where it looks for classes, in order. Not-found errors list these. By default there are none.
  virtual std::vector<std::string> locations() const;

 protected:
  /// A loader in the Runtime of `parent`. Throws Error if that is null.
  ClassLoader(std::string name, std::shared_ptr<ClassLoader> parent);

  /// Makes a class of this loader from a class file, loading its supertypes. An empty `name` accepts whatever name the
  /// file declares. The class gets the URL, the signers and the manifest of `CodeSource::of(classFile)`, which knows
  /// them for bytes that come straight from a jar or a folder. Bytes that findClass() has changed get those of the file
  /// that it has just read for the class. `origin`, or else that location, becomes Class::origin().
  ///
  /// Throws LinkageError, also for a second class of one name. Throws SecurityException for a class in `java.*`, one
  /// that breaks its package's seal, and one whose signers are not those of its package's first class.
  Class defineClass(std::string_view name, const Bytes& classFile, std::string_view origin = {});
  /// The same with a CodeSource of the caller's choice. Also throws Error if its URL or a certificate is malformed, and
  /// SourceError if its manifest is. It is a template only so that `{}` and `{"a.jar"}` mean an `origin`.
  template <typename = void>
  Class defineClass(std::string_view name, const Bytes& classFile, const CodeSource& source) {
    return defineWithCodeSource(name, classFile, source);
  }
  /// Links `type`. Throws LinkageError.
  void resolveClass(const Class& type);

  /// The delegation policy, for a name that this loader has not yet recorded. It runs under the loading lock for that
  /// name. By default it asks the parent and findClass() in the order that delegationFor() gives. An override asks
  /// other loaders with their tryLoadClass().
  virtual std::optional<Class> lookupClass(std::string_view name);
  /// The loader's own search: nullopt, or what defineClass() made. By default it finds nothing.
  virtual std::optional<Class> findClass(std::string_view name);
  /// The loader's own first resource at `path`. By default it has none.
  virtual std::optional<Bytes> findResource(std::string_view path);
  /// All of the loader's own resources at `path`. By default, that of findResource().
  virtual std::vector<Bytes> findResources(std::string_view path);
  /// The order for the resource or the class file ("a/b/C.class") at `path`. By default, ParentFirst.
  virtual Delegation delegationFor(std::string_view path) const;
  /// The binary names of the classes that findClass() can define, for preload(), check() and the like. By default it
  /// is nullopt: the loader cannot tell, or they are the classes on a UrlClassLoader's class path.
  virtual std::optional<std::vector<std::string>> classNames() const;

 private:
  friend struct vm::Access;
  friend class BootstrapLoader;
  explicit ClassLoader(std::unique_ptr<vm::LoaderState> state);
  Class defineWithCodeSource(std::string_view name, const Bytes& classFile, const CodeSource& source);

  std::unique_ptr<vm::LoaderState> state_;
};

/// The root of a Runtime's loaders, over the JDK's image, its rt.jar or the built-in core, and then `bootAppend`.
/// Java code sees it as `null`. Any thread may call it.
class CLASSLOAD_API BootstrapLoader final : public ClassLoader {
 public:
  /// The JDK's image or jars, then `bootAppend`.
  std::vector<std::string> locations() const override;
  /// The same as Runtime::javaHome(), for code that has only a loader.
  std::string javaHome() const;

 private:
  friend struct vm::Access;
  explicit BootstrapLoader(std::unique_ptr<vm::LoaderState> state);
};

}  // namespace classload
