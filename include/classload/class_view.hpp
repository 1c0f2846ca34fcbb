#pragma once

#include <classload/access_flags.hpp>
#include <classload/bytes.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace classload {

namespace vm {
struct RawClass;
}

struct AnnotationValue;

/// An annotation as it is written in a class file.
struct CLASSLOAD_API Annotation {
  struct Element;

  std::string type;               ///< the binary name of the annotation's interface
  bool isVisible = true;          ///< whether reflection sees it: its retention is RUNTIME, not CLASS
  std::vector<Element> elements;  ///< those that were given; the defaults are in the file of `type`

  /// The value of the element called `name`, or null if it was not given. It lives as long as `elements`.
  const AnnotationValue* find(std::string_view name) const noexcept;
};

/// The value of an annotation's element, or of a constant field.
struct AnnotationValue {
  /// A constant of an enum.
  struct Enum {
    std::string type;  ///< the binary name of the enum
    std::string name;  ///< the constant's name
  };
  /// A class literal.
  struct Type {
    std::string name;  ///< as in Java source, but with binary names: "a.B$C", "int[]", "void"
  };
  /// An array.
  using Array = std::vector<AnnotationValue>;

  /// A Java `boolean`, `byte`, `char`, `short`, `int`, `long`, `float`, `double` or `String`, or one of the above, or
  /// a nested annotation.
  std::variant<bool, std::int8_t, char16_t, std::int16_t, std::int32_t, std::int64_t, float, double, std::string, Enum,
               Type, Array, Annotation>
      value;
};

/// One `name = value` of an annotation.
struct Annotation::Element {
  std::string name;       ///< "value" if the source left it out
  AnnotationValue value;  ///< what it was given
};

/// A field or a method, as code names it.
struct MemberReference {
  std::string className;     ///< the binary name of the class that the code names, which may inherit the member
  std::string name;          ///< "<init>" for a constructor
  std::string descriptor;    ///< "I" for a field, "(Ljava/lang/String;)V" for a method
  bool isInterface = false;  ///< whether a method is named as that of an interface
};

/// Reads a class file, with no Runtime and without loading anything. It is immutable, copies share it, and any thread
/// may use it.
///
/// The constructor checks the file's format as a loader does. A loader does not look into annotations or code, so
/// the functions that decode those may still throw ClassFormatError. Each call decodes its result anew.
class CLASSLOAD_API ClassView {
 public:
  /// What fields, methods and record components have in common.
  struct Member {
    std::string name;                     ///< "<init>" for a constructor, "<clinit>" for the static initializer
    std::string descriptor;               ///< its type (JVMS 4.3): "I", "(Ljava/lang/String;)V"
    unsigned flags = 0;                   ///< see access_flag; 0 for a record component
    std::string signature;                ///< its generic type (JVMS 4.7.9.1); empty if it has none
    std::vector<Annotation> annotations;  ///< the visible ones, and then the invisible ones
  };
  /// A field.
  struct Field : Member {
    std::optional<AnnotationValue> constant;  ///< the value of a static field that is a compile-time constant
  };
  /// A method, a constructor or the static initializer.
  struct Method : Member {
    bool hasCode = false;                     ///< false if it is abstract or native
    std::vector<std::string> exceptions;      ///< its `throws` clause
    std::vector<std::string> parameterNames;  ///< empty unless it was compiled with `-parameters`
    /// The annotations of each parameter; empty if none has any. Compilers leave out the parameters that they add to
    /// the constructors of enums and inner classes.
    std::vector<std::vector<Annotation>> parameterAnnotations;
    std::optional<AnnotationValue> defaultValue;  ///< of an element of an annotation's interface
  };
  /// The declaration in a module-info.class.
  struct Module {
    /// A `requires`.
    struct Requires {
      std::string module;           ///< its name
      bool isTransitive = false;    ///< whether modules that read this one read that one too
      bool isStatic = false;        ///< whether it is optional at run time
      std::string compiledVersion;  ///< may be empty
    };
    /// An `exports` or an `opens`.
    struct Package {
      std::string name;                  ///< "a.b"
      std::vector<std::string> targets;  ///< the modules after `to`; empty if it is for all
    };
    /// A `provides`.
    struct Provides {
      std::string service;                 ///< the service's class
      std::vector<std::string> providers;  ///< the classes after `with`
    };

    std::string name;                       ///< the module's name
    std::string version;                    ///< may be empty
    bool isOpen = false;                    ///< whether it is an `open module`
    std::vector<Requires> requiredModules;  ///< java.base too
    std::vector<Package> exports;           ///< the exported packages
    std::vector<Package> opens;             ///< the packages that are open to reflection
    std::vector<std::string> uses;          ///< the services that it uses
    std::vector<Provides> provides;         ///< the services that it provides
    std::vector<std::string> packages;      ///< all of its packages, if the file lists them, as `jar` makes it do
    std::string mainClass;                  ///< may be empty
  };

  /// Takes a class file of any version from 45 on, or a module-info.class. Throws ClassFormatError.
  explicit ClassView(Bytes classFile);
  /// Shares the file of `other`. A move is a copy.
  ClassView(const ClassView& other) = default;
  /// The same, as an assignment.
  ClassView& operator=(const ClassView& other) = default;

  /// The file.
  const Bytes& bytes() const noexcept;
  /// The class file's version: 52 for Java 8, 61 for Java 17.
  unsigned majorVersion() const noexcept;
  /// 65535 if the class uses preview features.
  unsigned minorVersion() const noexcept;
  /// The binary name.
  std::string name() const;
  /// The flags that the JVM goes by; see access_flag. For a nested class they never say private, protected or static.
  unsigned flags() const noexcept;
  /// The superclass; empty for `java.lang.Object` and for a module.
  std::string superclass() const;
  /// The direct superinterfaces.
  std::vector<std::string> interfaces() const;
  /// The type parameters and generic supertypes (JVMS 4.7.9.1); empty if there are none.
  std::string signature() const;
  /// The name of the source file; empty if the class does not say.
  std::string sourceFile() const;
  /// The class that this one is declared in, as a member or in a method; empty for a top-level class.
  std::string enclosingClass() const;
  /// The direct subclasses that a sealed class permits; empty for any other.
  std::vector<std::string> permittedSubclasses() const;

  /// The annotations on the class itself: the visible ones, and then the invisible ones.
  std::vector<Annotation> annotations() const;
  /// The fields that it declares, in the file's order.
  std::vector<Field> fields() const;
  /// The methods that it declares, in the file's order.
  std::vector<Method> methods() const;
  /// The components of a record; nullopt for any other class.
  std::optional<std::vector<Member>> recordComponents() const;
  /// The declaration of a module-info.class; nullopt for a class.
  std::optional<Module> module() const;

  /// Every other class that the file names in a constant, a descriptor, a generic signature or an annotation, sorted.
  /// An array counts as the class of its elements.
  std::vector<std::string> referencedClasses() const;
  /// The fields and methods that its instructions and method handles name, its own too, sorted.
  std::vector<MemberReference> referencedMembers() const;

 private:
  std::shared_ptr<const vm::RawClass> file_;
};

}  // namespace classload
