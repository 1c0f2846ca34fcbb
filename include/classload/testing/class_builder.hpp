#pragma once

#include <classload/access_flags.hpp>
#include <classload/bytes.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace classload::testing {

/// The access flags, under a shorter name.
namespace access = access_flag;

/// Describes a class, and writes its class file. It checks nothing that is the loader's or the verifier's to check,
/// so a broken class is as easy to write as a sound one. Only build() throws. One thread may change it at a time.
///
/// Code is text: instructions under their JVMS names, one to a line or separated by commas.
///
///     ClassBuilder("t.Math").staticMethod("abs", "(I)I", "iload_0, dup, ifge done, ineg, done: ireturn")
///
/// Stack sizes and stack map frames are worked out. docs/testing-loaders.md has the whole notation.
class CLASSLOAD_API ClassBuilder {
 public:
  /// A Java `boolean`, `int`, `long`, `float`, `double` or `String`.
  using Value = std::variant<bool, std::int32_t, std::int64_t, float, double, std::string>;

  /// A public class with this binary name that extends Object. Unless it is given a constructor, it gets a public one
  /// without parameters.
  explicit ClassBuilder(std::string name) : name_(std::move(name)) {}
  /// A public interface with this binary name.
  static ClassBuilder makeInterface(std::string name);

  /// Sets the superclass; an empty name stands for none.
  ClassBuilder& extends(std::string superclass);
  /// Adds a direct superinterface.
  ClassBuilder& implements(std::string superinterface);
  /// Replaces the class's access flags.
  ClassBuilder& flags(unsigned accessFlags);
  /// Sets the class file's version. Without this it is 52 (Java 8), or 55 with a nest, or 61 if the class is sealed.
  ClassBuilder& version(std::uint16_t major, std::uint16_t minor = 0);
  /// Makes the class sealed, and adds a subclass that it permits.
  ClassBuilder& permits(std::string subclass);
  /// Names the host of this class's nest.
  ClassBuilder& nestHost(std::string host);
  /// Adds a member to the nest that this class hosts.
  ClassBuilder& nestMember(std::string member);
  /// Adds an attribute to the class, with `body` as it is.
  ClassBuilder& attribute(std::string name, Bytes body);

  /// Adds a field with no initial value.
  ClassBuilder& field(std::string name, std::string descriptor, unsigned accessFlags = access::kPublic);
  /// Adds a public static field that the static initializer sets, so it is zero until the class is initialized.
  ClassBuilder& staticField(std::string name, Value initial);
  /// Adds a public static final field with a ConstantValue, which it has from preparation on.
  ClassBuilder& constant(std::string name, Value value);
  /// Adds code to the static initializer, after what earlier calls and staticField() put there. A `return` follows
  /// the last of it.
  ClassBuilder& initializer(std::string code);

  /// Adds a method, or a constructor if `name` is `<init>`. With empty `code` it has no Code attribute.
  ClassBuilder& method(std::string name, std::string descriptor, std::string code,
                       unsigned accessFlags = access::kPublic);
  /// Adds a public static method.
  ClassBuilder& staticMethod(std::string name, std::string descriptor, std::string code);
  /// Adds a public abstract method.
  ClassBuilder& abstractMethod(std::string name, std::string descriptor);
  /// Adds a method without parameters that returns `value`.
  ClassBuilder& methodReturning(std::string name, Value value, unsigned accessFlags = access::kPublic);

  /// The binary name.
  const std::string& name() const noexcept { return name_; }
  /// The class file. Throws Error, naming the method and the instruction, for code that is not in the notation.
  Bytes build() const;

 private:
  class Writer;

  struct Member {
    std::string name;
    std::string descriptor{};
    unsigned flags = 0;
    std::string code{};
    std::optional<Value> value{};
  };

  std::string name_;
  std::string superclass_ = "java.lang.Object";
  unsigned flags_ = access::kPublic;
  std::optional<std::uint16_t> major_;
  std::uint16_t minor_ = 0;
  std::string nestHost_;
  std::vector<std::string> interfaces_;
  std::vector<std::string> permitted_;
  std::vector<std::string> nestMembers_;
  std::vector<std::pair<std::string, Bytes>> attributes_;
  std::vector<Member> fields_;
  std::vector<Member> methods_;
  std::vector<Member> initializerSteps_;  // each is a field with its value, or code
};

}  // namespace classload::testing
