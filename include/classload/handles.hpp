#pragma once

#include <classload/detail/handle.hpp>
#include <classload/detail/native.hpp>
#include <classload/errors.hpp>

/// @file
/// Class, Object and Method: the host's references into a Runtime.
///
/// A handle keeps what it refers to, and so its loader, from being collected. Handles compare by identity. Any thread
/// may use one, and copying, comparing and destroying one never throws, even after its Runtime has gone. Every other
/// use then throws RuntimeClosed. Using an empty handle (default-made or moved from), or giving one to another Runtime,
/// throws Error.
///
/// Values convert like this, in both directions:
///
/// | C++ | Java |
/// | --- | --- |
/// | `bool`; `char16_t` or an ASCII `char` | `boolean`; `char` |
/// | any integer, `float`, `double` | the number of that width, or any other that holds the value; or its box |
/// | `std::string` in UTF-8, `std::u16string`; as arguments, views and literals too | `String` |
/// | `std::string` | an enum constant, by its name |
/// | `std::vector<T>`; as arguments, spans and arrays too | an array; a `List`, `Collection` or `Iterable` |
/// | `std::set`, `std::map` and their unordered forms | a `Set`, a `Map`, or a supertype |
/// | `Bytes`, `std::vector<std::uint8_t>` | `byte[]` |
/// | `Object`, `Class`, `std::shared_ptr<ClassLoader>` | any object, `Class`, `ClassLoader` |
/// | `std::optional<T>`; as arguments, `nullptr` and `std::nullopt` too | a nullable reference, or an `Optional` |
/// | a lambda or another callable; as a result, a `std::function` | a functional interface |
/// | a type of the host's, by Record or Converter | a record, or what the Converter says |
///
/// Containers are copied, and Java's generic signatures give the types of their elements.
///
/// A value that does not convert throws Error. Whatever runs Java code throws JavaException for what that code throws,
/// LimitExceeded or ExitRequested if it is stopped, and anything that the host's own callbacks throw.
///
/// Name a method either by its name alone or with a descriptor, as in "max(JJ)J". Without a descriptor, the arguments
/// choose the overload, and may be of variable arity. If none fits, the call throws NoSuchMethodError. If several fit
/// equally well, it throws an Error that lists them. The host can access every member of the classes that it loads,
/// even private ones, but only the public members of the JDK's classes.

namespace classload {

class Method;
template <class T>
class ElementIterator;
template <class T>
struct Elements;

/// How far a class has come in its life cycle.
enum class ClassState {
  Loaded,        ///< defined, with its supertypes
  Linked,        ///< verified and prepared
  Initializing,  ///< its initializer is running
  Initialized,   ///< ready for use
  Failed,        ///< its initialization failed, and is never tried again
};

/// A field that a class declares.
struct FieldDescription {
  std::string name;             ///< in UTF-8
  std::string descriptor;       ///< its type, as in "I" or "Ljava/lang/String;"
  std::uint16_t modifiers = 0;  ///< the bits of java.lang.reflect.Modifier

  /// Whether it belongs to the class, not to instances.
  bool isStatic() const noexcept { return (modifiers & 0x0008U) != 0; }
};

/// A C++ function, and the name of the Java method that it implements; see Class::implement().
class HostMethod {
 public:
  /// `name` may end with a descriptor, as in "read([BII)I". `function` is as for Class::bindNative().
  template <class Function>
  HostMethod(std::string name, Function function)
      : name_(std::move(name)), native_(detail::nativeOf(std::move(function))) {}

 private:
  friend class Class;

  std::string name_;
  detail::Native native_;
};

/// A Java object or array; never null. Any thread may use it. handles.hpp says what any use may throw.
class CLASSLOAD_API Object : public detail::Handle {
 public:
  /// Its class.
  Class getClass() const;
  /// Whether it is an instance of `type`, which may be an interface.
  bool isInstanceOf(const Class& type) const;
  /// What its `toString()` gives.
  std::string toString() const;
  /// The object itself as a T: a String's text, a box's number, an array's elements.
  template <class T>
  T as() const {
    return detail::receive<T>([&](detail::Output result) { convert(result); });
  }

  /// Calls an instance method of its class, superclasses or interfaces. A `void` Result drops what it returns.
  template <class Result = void, class... Arguments>
  Result call(std::string_view method, const Arguments&... arguments) const {
    return detail::receive<Result>(
        [&](detail::Output result) { invoke(method, {detail::inputOf(arguments)...}, result); });
  }

  /// Reads an instance field. Throws NoSuchFieldError.
  template <class T>
  T getField(std::string_view name) const {
    return detail::receive<T>([&](detail::Output result) { readField(name, result); });
  }
  /// Writes an instance field. Throws NoSuchFieldError, and IllegalAccessError if it is final.
  template <class T>
  void setField(std::string_view name, const T& value) const {
    writeField(name, detail::inputOf(value));
  }

  /// The length of an array. This and the next two throw Error if it is no array.
  std::size_t length() const;
  /// Reads an element. Throws Error if `index` is out of bounds.
  template <class T>
  T getElement(std::size_t index) const {
    return detail::receive<T>([&](detail::Output result) { readElement(index, result); });
  }
  /// Writes an element. Throws Error if `index` is out of bounds.
  template <class T>
  void setElement(std::size_t index, const T& value) const {
    writeElement(index, detail::inputOf(value));
  }

  /// Reads the elements from `start` on into all of `into`, which is a span, a vector or an array. Throws Error if they
  /// are out of bounds.
  template <class Range>
  void getElements(std::size_t start, Range&& into) const {
    const std::span elements(into);
    using Element = typename decltype(elements)::element_type;
    if constexpr (!std::is_arithmetic_v<Element>) {
      for (Element& each : elements) each = Element{};  // what a null leaves
    }
    readElements(start, elements.size(), {detail::lastingType<Element>(), elements.data()});
  }
  /// Writes all of `values`, which is a span, a vector or an array, from `start` on. Throws Error, and writes nothing,
  /// if they are out of bounds or one does not convert.
  template <class Range>
  void setElements(std::size_t start, const Range& values) const {
    writeElements(start, detail::inputOf(values));
  }

  /// For a range-for over an array or an `Iterable`, with each element as a T. Throws Error for any other object.
  template <class T>
  Elements<T> elements() const {
    return {*this};
  }
  /// The object itself is the same range as `elements<Object>()`.
  ElementIterator<Object> begin() const;
  /// The end of that range.
  ElementIterator<Object> end() const;

  /// Java's `==`.
  bool operator==(const Object& other) const noexcept { return std::is_eq(compare(other)); }
  /// An order with no meaning, for sets and maps.
  std::strong_ordering operator<=>(const Object& other) const noexcept { return compare(other); }

 private:
  template <class T>
  friend class ElementIterator;

  /// The `java.util.Iterator` of an Iterable; nullopt for an array.
  std::optional<Object> javaIterator() const;
  void readElements(std::size_t start, std::size_t count, detail::Output first) const;
  void writeElements(std::size_t start, detail::Input values) const;
  void convert(detail::Output result) const;
  void invoke(std::string_view method, std::initializer_list<detail::Input> arguments, detail::Output result) const;
  void readField(std::string_view name, detail::Output result) const;
  void writeField(std::string_view name, detail::Input value) const;
  void readElement(std::size_t index, detail::Output result) const;
  void writeElement(std::size_t index, detail::Input value) const;
};

/// Goes once through an array or an `Iterable`. One thread at a time may use it. It throws as Object::call() does.
template <class T>
class ElementIterator {
 public:
  using value_type = T;                    ///< for std::input_iterator
  using difference_type = std::ptrdiff_t;  ///< the same

  /// The end of any range.
  ElementIterator() = default;
  /// At the first element of `range`.
  explicit ElementIterator(const Object& range) : range_(range), iterator_(range.javaIterator()) { ++*this; }

  /// The current element. Throws std::bad_optional_access at the end.
  const T& operator*() const { return current_.value(); }
  /// The same, for its members.
  const T* operator->() const { return std::addressof(**this); }
  /// Moves to the next element.
  ElementIterator& operator++() {
    current_.reset();
    if (iterator_ ? iterator_->call<bool>("hasNext") : index_ < range_.length()) {
      current_.emplace(iterator_ ? iterator_->call<T>("next") : range_.getElement<T>(index_++));
    }
    return *this;
  }
  /// The same.
  void operator++(int) { ++*this; }
  /// Whether both are at the end, or both are not.
  bool operator==(const ElementIterator& other) const noexcept {
    return current_.has_value() == other.current_.has_value();
  }

 private:
  Object range_;
  std::optional<Object> iterator_;
  std::size_t index_ = 0;
  std::optional<T> current_;
};

/// What Object::elements() returns.
template <class T>
struct Elements {
  Object range;  ///< an array or an `Iterable`

  /// Starts a pass through the elements.
  ElementIterator<T> begin() const { return ElementIterator<T>(range); }
  /// The end of each pass.
  ElementIterator<T> end() const { return {}; }
};

/// A class, an interface, an array class or a primitive type. Any thread may use it. handles.hpp says what any use may
/// throw.
class CLASSLOAD_API Class : public detail::Handle {
 public:
  /// The binary name, as `Class.getName()` has it.
  std::string name() const;
  /// The defining loader; never null.
  std::shared_ptr<ClassLoader> loader() const;
  /// The jar, folder or URL that its bytes came from; empty if its loader did not say.
  std::string origin() const;

  /// Its state in the life cycle.
  ClassState state() const;
  /// Verifies and prepares the class and its supertypes, if that has not been done. Throws LinkageError.
  /// To save memory, a class from a jar then keeps its file compressed until it is first used.
  void link() const;
  /// Links it and runs its initializer, unless that is done. Throws LinkageError: ExceptionInInitializerError when the
  /// initializer throws an exception, and NoClassDefFoundError from then on.
  void initialize() const;

  /// Nullopt for Object, interfaces and primitive types.
  std::optional<Class> superclass() const;
  /// The direct superinterfaces.
  std::vector<Class> interfaces() const;
  /// Nullopt unless it is an array class.
  std::optional<Class> componentType() const;
  /// The access flags of its class file, as bits of java.lang.reflect.Modifier.
  std::uint16_t modifiers() const;
  /// Whether it is an interface.
  bool isInterface() const;
  /// Whether it is an array class.
  bool isArray() const;
  /// Whether it is `other` or a supertype of it.
  bool isAssignableFrom(const Class& other) const;
  /// Whether `object` is an instance of it.
  bool isInstance(const Object& object) const;
  /// The fields that it declares, in the order of its class file.
  std::vector<FieldDescription> fields() const;
  /// The methods and constructors that it declares and the host may call, in the order of its class file.
  std::vector<Method> methods() const;
  /// Looks up a declared or inherited method, or the constructor "<init>", for repeated calls. Throws NoSuchMethodError
  /// if there is none. Throws Error if the method is overloaded and no `descriptor`, such as "(JJ)J", is given.
  Method method(std::string_view name, std::string_view descriptor = {}) const;

  /// Reads a static field, and first initializes the class that declares it. Throws NoSuchFieldError.
  template <class T>
  T getStatic(std::string_view name) const {
    return detail::receive<T>([&](detail::Output result) { readStatic(name, true, result); });
  }
  /// Reads a static field as it is now. The class is linked, but not initialized. Throws NoSuchFieldError.
  template <class T>
  T peekStatic(std::string_view name) const {
    return detail::receive<T>([&](detail::Output result) { readStatic(name, false, result); });
  }
  /// Writes a static field, and first initializes the class that declares it. Throws NoSuchFieldError, and
  /// IllegalAccessError if it is final.
  template <class T>
  void setStatic(std::string_view name, const T& value) const {
    writeStatic(name, detail::inputOf(value));
  }

  /// Calls a static method, and first initializes the class that declares it. A `void` Result drops what it returns.
  template <class Result = void, class... Arguments>
  Result callStatic(std::string_view method, const Arguments&... arguments) const {
    return detail::receive<Result>(
        [&](detail::Output result) { invoke(method, {detail::inputOf(arguments)...}, result); });
  }
  /// Initializes the class and calls a constructor. Throws InstantiationError if the class is abstract.
  template <class... Arguments>
  Object newInstance(const Arguments&... arguments) const {
    return callStatic<Object>("<init>", arguments...);
  }
  /// A new array with `length` elements of this type, all zero or null. Throws Error for `void` or a length over
  /// 2^31 - 1, and an OutOfMemoryError if it does not fit.
  Object newArray(std::size_t length) const;

  /// Implements a `native` method of this class with `function`, until the class is unloaded. For an instance method,
  /// `function` may take the receiver as a first Object parameter. A `std::span` parameter is the Java array itself,
  /// for the length of the call. The function may run on several threads at once, call back
  /// into Java, and throw. Throws NoSuchMethodError if no native method fits its signature.
  template <class Function>
  void bindNative(std::string_view method, Function function) const {
    bind(method, detail::nativeOf(std::move(function)));
  }
  /// A new object of this interface or abstract class, whose `methods` are C++. Its other methods stay as they are in
  /// Java. A class's constructor gets `arguments`. The functions are destroyed when the object is collected, so one
  /// that holds a handle of the object keeps it for good. Throws Error if an abstract method is left out, and
  /// NoSuchMethodError if a function fits no method of its name.
  template <class... Arguments>
  Object implement(const std::vector<HostMethod>& methods, const Arguments&... arguments) const {
    return extend(methods, {detail::inputOf(arguments)...});
  }

  /// Whether both are one class: the same name, from the same loader.
  bool operator==(const Class& other) const noexcept { return std::is_eq(compare(other)); }
  /// An order with no meaning, for sets and maps.
  std::strong_ordering operator<=>(const Class& other) const noexcept { return compare(other); }

 private:
  void readStatic(std::string_view name, bool initializes, detail::Output result) const;
  void writeStatic(std::string_view name, detail::Input value) const;
  void invoke(std::string_view method, std::initializer_list<detail::Input> arguments, detail::Output result) const;
  void bind(std::string_view method, detail::Native native) const;
  Object extend(const std::vector<HostMethod>& methods, std::initializer_list<detail::Input> arguments) const;
};

/// A method or a constructor that has been looked up: the quickest way to call Java. Any thread may use it.
/// handles.hpp says what any use may throw.
class CLASSLOAD_API Method : public detail::Handle {
 public:
  /// Its name; "<init>" for a constructor.
  std::string name() const;
  /// Its parameter and result types, as in "(JJ)J".
  std::string descriptor() const;
  /// The class that declares it.
  Class declaringClass() const;
  /// The bits of java.lang.reflect.Modifier.
  std::uint16_t modifiers() const;
  /// Whether it takes no receiver.
  bool isStatic() const;

  /// Calls the method. An instance method takes its receiver first, and is dispatched virtually. A constructor returns
  /// the new object. A `void` Result drops the return value. Throws Error if the arguments do not fit the parameters.
  template <class Result = void, class... Arguments>
  Result call(const Arguments&... arguments) const {
    return detail::receive<Result>([&](detail::Output result) { invoke({detail::inputOf(arguments)...}, result); });
  }

  /// Whether both are the same method of the same class.
  bool operator==(const Method& other) const noexcept { return std::is_eq(compare(other)); }
  /// An order with no meaning, for sets and maps.
  std::strong_ordering operator<=>(const Method& other) const noexcept { return compare(other); }

 private:
  void invoke(std::initializer_list<detail::Input> arguments, detail::Output result) const;
};

/// The Java object behind `error`. It is nullopt if the error never had one, as when C++ code has thrown it. An error
/// keeps no loader alive, so it is also nullopt once a loader that the object needs has gone, or the Runtime has.
CLASSLOAD_API std::optional<Object> throwableOf(const JavaException& error);

}  // namespace classload

/// Hashes by identity.
template <>
struct std::hash<classload::Object> : classload::detail::HandleHash {};
/// Hashes by identity.
template <>
struct std::hash<classload::Class> : classload::detail::HandleHash {};
/// Hashes by identity.
template <>
struct std::hash<classload::Method> : classload::detail::HandleHash {};
