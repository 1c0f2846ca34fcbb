#pragma once

#include <classload/access_flags.hpp>
#include <classload/bytes.hpp>
#include <classload/class_view.hpp>
#include <classload/relocation.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace classload {

namespace vm {
class EditedClass;
}

/// Changes a class file, with no Runtime and without loading anything. One thread may use an editor at a time.
///
///     Bytes traced = ClassEditor(original).insertAtEntry("add", "(I)V", "invokestatic acme.Trace.hit ()V").bytes();
///
/// Edits apply in the order of the calls. A member is named by its name and its descriptor. Code is text: instructions
/// under their JVMS names, one to a line or separated by commas. docs/class-files.md has the notation.
///
/// An edit throws ClassFormatError if it meets damage, and Error if it cannot be made: the member is missing, the code
/// is unsound, or the result would not fit a class file. An edit that throws has changed nothing.
class CLASSLOAD_API ClassEditor {
 public:
  /// Code to put around the body of a method. Each part may be empty, and must leave the stack as it found it.
  ///
  /// The numbered locals are the method's `this` and parameters. Exit code sees the values that the body started with.
  /// A name in place of a number, as in `lstore start`, is a new variable that the three parts share.
  struct Insertion {
    /// Runs first. In a constructor that is before `super(...)`, so it cannot use `this` there.
    std::string atEntry{};
    /// Runs before each return, with the result on the stack.
    std::string atReturn{};
    /// Runs when an exception leaves the body, with the exception on the stack. The JVM lets no handler cover a
    /// constructor's call of `super(...)` or `this(...)`, so it does not run for an exception from that call.
    std::string atException{};
  };

  /// Takes what ClassView takes. Throws ClassFormatError.
  explicit ClassEditor(Bytes classFile);
  ClassEditor(const ClassEditor&) = delete;
  ClassEditor& operator=(const ClassEditor&) = delete;
  /// Results of bytes() and view() stay valid.
  ~ClassEditor();

  /// The class file with the edits so far. What they did not touch is byte for byte as it was.
  Bytes bytes() const;
  /// A view of bytes(). Later edits do not change it.
  ClassView view() const;

  /// Moves packages wherever the file names them, its own name included.
  ClassEditor& relocate(const Relocation& relocation);

  /// Replaces the class's flags, also as reflection shows them for a nested class. It cannot turn a class into an
  /// interface, or the reverse.
  ClassEditor& setFlags(unsigned flags);
  /// Replaces the flags of a field or a method. It cannot change whether the member is static. A method that becomes
  /// abstract or native loses its code.
  ClassEditor& setFlags(std::string_view name, std::string_view descriptor, unsigned flags);

  /// Adds a direct superinterface, unless the class has it.
  ClassEditor& addInterface(std::string_view name);
  /// Adds a field.
  ClassEditor& addField(std::string_view name, std::string_view descriptor, unsigned flags = access_flag::kPublic);
  /// Adds a method or a constructor. `code` is empty if it is abstract or native.
  ClassEditor& addMethod(std::string_view name, std::string_view descriptor, std::string_view code,
                         unsigned flags = access_flag::kPublic);
  /// Removes a field or a method. Code that uses it stays as it is.
  ClassEditor& removeMember(std::string_view name, std::string_view descriptor);

  /// Makes the calls, method references and method handles that name the method `from` go to the static method `to`.
  /// `to` has the descriptor of `from`, with the receiver as an extra first parameter if `from` is not static.
  /// Calls through `super`, and calls in `to` itself, stay as they are. `from` cannot be a constructor.
  ClassEditor& redirectCalls(const MemberReference& from, const MemberReference& to);

  /// Puts code around the body of a method. A later insertion goes around an earlier one. The method's own handlers
  /// do not catch what inserted code throws.
  ClassEditor& insert(std::string_view name, std::string_view descriptor, const Insertion& insertion);
  /// insert() with only `atEntry`.
  ClassEditor& insertAtEntry(std::string_view name, std::string_view descriptor, std::string_view code);
  /// insert() with `code` as both `atReturn` and `atException`, like a `finally` block.
  ClassEditor& insertAtExits(std::string_view name, std::string_view descriptor, std::string_view code);

 private:
  std::unique_ptr<vm::EditedClass> class_;
};

}  // namespace classload
