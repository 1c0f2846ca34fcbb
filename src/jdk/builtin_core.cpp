#include "jdk/builtin_core.hpp"

#include <array>

#include "base/text.hpp"
#include "classfile/class_writer.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kObject = "java/lang/Object";
constexpr std::string_view kThrowable = "java/lang/Throwable";
constexpr std::string_view kSerializable = "java/io/Serializable";
constexpr std::string_view kStringType = "Ljava/lang/String;";
constexpr std::string_view kThrowableType = "Ljava/lang/Throwable;";
constexpr std::string_view kLoaderType = "Ljava/lang/ClassLoader;";

constexpr unsigned kOpen = acc::kPublic | acc::kSuper;
constexpr unsigned kFinal = kOpen | acc::kFinal;
constexpr unsigned kInterface = acc::kPublic | acc::kInterface | acc::kAbstract;
constexpr unsigned kNative = acc::kPublic | acc::kNative;

void addGetter(ClassWriter& out, std::string_view owner, std::string_view method, std::string_view field,
               std::string_view type) {
  out.addField(acc::kPrivate, field, type);
  out.addMethod(acc::kPublic, method, concat("()", type))
      .load('L', 0)
      .field(Opcode::Getfield, owner, field, type)
      .returnValue('L');
}

void declareObject(ClassWriter& out) {
  out.addMethod(acc::kPublic, "<init>", "()V").returnValue('V');
  out.addMethod(kNative | acc::kFinal, "getClass", "()Ljava/lang/Class;");
  out.addMethod(kNative, "hashCode", "()I");
  out.addMethod(kNative, "equals", "(Ljava/lang/Object;)Z");
  out.addMethod(acc::kProtected | acc::kNative, "clone", "()Ljava/lang/Object;");
}

void declareClass(ClassWriter& out) {
  addGetter(out, "java/lang/Class", "getClassLoader", "classLoader", kLoaderType);
  out.addMethod(kNative, "getName", "()Ljava/lang/String;");
  out.addMethod(acc::kPublic, "desiredAssertionStatus", "()Z").pushInt(0).returnValue('Z');
}

void declareString(ClassWriter& out) {
  out.addInterface(kSerializable);
  out.addField(acc::kPrivate | acc::kFinal, "value", "[B");
  out.addField(acc::kPrivate | acc::kFinal, "coder", "B");
  out.addField(acc::kPrivate, "hash", "I");
  out.addMethod(kNative, "length", "()I");
  out.addMethod(kNative, "charAt", "(I)C");
  out.addMethod(kNative, "hashCode", "()I");
  out.addMethod(kNative, "equals", "(Ljava/lang/Object;)Z");
}

constexpr std::array<std::string_view, 3> kThrowableConstructors{"()V", "(Ljava/lang/String;)V",
                                                                 "(Ljava/lang/String;Ljava/lang/Throwable;)V"};

void declareThrowable(ClassWriter& out) {
  out.addInterface(kSerializable);
  addGetter(out, kThrowable, "getMessage", "detailMessage", kStringType);
  addGetter(out, kThrowable, "getCause", "cause", kThrowableType);
  out.addField(acc::kPrivate, "trace", "[Ljava/lang/Object;");
  out.addMethod(kNative, "fillInStackTrace", "()Ljava/lang/Throwable;");
  for (std::size_t parameters = 0; parameters < kThrowableConstructors.size(); ++parameters) {
    CodeWriter& code = out.addMethod(acc::kPublic, "<init>", kThrowableConstructors[parameters]);
    code.load('L', 0).invoke(Opcode::Invokespecial, kObject, "<init>", "()V");
    if (parameters > 0)
      code.load('L', 0).load('L', 1).field(Opcode::Putfield, kThrowable, "detailMessage", kStringType);
    if (parameters > 1) code.load('L', 0).load('L', 2).field(Opcode::Putfield, kThrowable, "cause", kThrowableType);
    code.load('L', 0).invoke(Opcode::Invokevirtual, kThrowable, "fillInStackTrace", "()Ljava/lang/Throwable;");
    code.op(Opcode::Pop).returnValue('V');
  }
}

void declareNothing(ClassWriter& /*out*/) {}

struct CoreType {
  std::string_view name;
  unsigned flags;
  void (*declareMembers)(ClassWriter&);
};

constexpr std::array kTypes{
    CoreType{kObject, kOpen, declareObject},
    CoreType{"java/lang/Class", kFinal, declareClass},
    CoreType{"java/lang/ClassLoader", kFinal, declareNothing},
    CoreType{"java/lang/String", kFinal, declareString},
    CoreType{kThrowable, kOpen, declareThrowable},
    CoreType{"java/lang/Cloneable", kInterface, declareNothing},
    CoreType{kSerializable, kInterface, declareNothing},
};

/// Both are simple names in java.lang.
struct CoreThrowable {
  std::string_view name;
  std::string_view superclass;
};

constexpr auto kThrowables = std::to_array<CoreThrowable>({
    {"Exception", "Throwable"},
    {"CloneNotSupportedException", "Exception"},
    {"ReflectiveOperationException", "Exception"},
    {"ClassNotFoundException", "ReflectiveOperationException"},
    {"RuntimeException", "Exception"},
    {"ArithmeticException", "RuntimeException"},
    {"ArrayStoreException", "RuntimeException"},
    {"ClassCastException", "RuntimeException"},
    {"IllegalArgumentException", "RuntimeException"},
    {"IllegalMonitorStateException", "RuntimeException"},
    {"IllegalStateException", "RuntimeException"},
    {"IndexOutOfBoundsException", "RuntimeException"},
    {"ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException"},
    {"StringIndexOutOfBoundsException", "IndexOutOfBoundsException"},
    {"NegativeArraySizeException", "RuntimeException"},
    {"NullPointerException", "RuntimeException"},
    {"SecurityException", "RuntimeException"},
    {"UnsupportedOperationException", "RuntimeException"},
    {"Error", "Throwable"},
    {"AssertionError", "Error"},
    {"LinkageError", "Error"},
    {"BootstrapMethodError", "LinkageError"},
    {"ClassCircularityError", "LinkageError"},
    {"ClassFormatError", "LinkageError"},
    {"UnsupportedClassVersionError", "ClassFormatError"},
    {"ExceptionInInitializerError", "LinkageError"},
    {"IncompatibleClassChangeError", "LinkageError"},
    {"AbstractMethodError", "IncompatibleClassChangeError"},
    {"IllegalAccessError", "IncompatibleClassChangeError"},
    {"InstantiationError", "IncompatibleClassChangeError"},
    {"NoSuchFieldError", "IncompatibleClassChangeError"},
    {"NoSuchMethodError", "IncompatibleClassChangeError"},
    {"NoClassDefFoundError", "LinkageError"},
    {"UnsatisfiedLinkError", "LinkageError"},
    {"VerifyError", "LinkageError"},
    {"VirtualMachineError", "Error"},
    {"InternalError", "VirtualMachineError"},
    {"OutOfMemoryError", "VirtualMachineError"},
    {"StackOverflowError", "VirtualMachineError"},
});

Bytes write(const CoreType& type) {
  ClassWriter out(type.name, type.name == kObject ? "" : kObject, type.flags);
  type.declareMembers(out);
  return out.finish();
}

Bytes write(const CoreThrowable& type) {
  ClassWriter out(concat("java/lang/", type.name), concat("java/lang/", type.superclass));
  for (const std::string_view descriptor : kThrowableConstructors) {
    out.addMethod(acc::kPublic, "<init>", descriptor)
        .load('L', 0)
        .loadParameters(descriptor, 1)
        .invoke(Opcode::Invokespecial, concat("java/lang/", type.superclass), "<init>", descriptor)
        .returnValue('V');
  }
  return out.finish();
}

class BuiltInCore final : public ByteSource {
 public:
  std::optional<Bytes> read(std::string_view path) const override {
    if (!path.starts_with("java/") || !path.ends_with(kEnding)) return std::nullopt;
    const std::string_view name = path.substr(0, path.size() - kEnding.size());
    for (const CoreType& type : kTypes) {
      if (type.name == name) return write(type);
    }
    if (packageOf(name) != "java/lang") return std::nullopt;
    for (const CoreThrowable& type : kThrowables) {
      if (type.name == name.substr(name.rfind('/') + 1)) return write(type);
    }
    return std::nullopt;
  }

  std::string location() const override { return "the built-in core"; }

  std::optional<std::vector<std::string>> list() const override {
    std::vector<std::string> paths;
    paths.reserve(kTypes.size() + kThrowables.size());
    for (const CoreType& type : kTypes) paths.push_back(concat(type.name, kEnding));
    for (const CoreThrowable& type : kThrowables) paths.push_back(concat("java/lang/", type.name, kEnding));
    return paths;
  }

 private:
  static constexpr std::string_view kEnding = ".class";
};

}  // namespace

std::shared_ptr<ByteSource> builtInCore() { return std::make_shared<BuiltInCore>(); }

}  // namespace classload::vm
