#include "diagnose/check/inspect/declarations.hpp"

#include "classfile/attributes.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/inspect/annotation_values.hpp"
#include "diagnose/check/inspect/generic_signatures.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

using VisitName = FunctionRef<void(std::string_view)>;

void visitClassIn(std::string_view fieldDescriptor, VisitName visit) {
  if (const std::string_view name = elementClassOf(fieldDescriptor); !name.empty()) visit(name);
}

/// The classes that HotSpot loads to make a java.lang.reflect.Method or Constructor.
void visitClassesOf(const RuntimeMethod& method, VisitName visit) {
  for (const std::string_view parameter : parameterTypes(method.descriptor())) visitClassIn(parameter, visit);
  visitClassIn(returnType(method.descriptor()), visit);
  const ClassFile& file = method.owner->file.keepWhole();
  for (const std::uint16_t index : file.declaredExceptions(*method.info)) visit(file.pool.className(index));
}

std::string labelOf(const RuntimeField& field) {
  return "the field " + nameOfMember(*field.owner, {field.name(), field.descriptor()});
}

std::string labelOf(const RuntimeMethod& method) {
  return nameOfMember(*method.owner, {method.name(), method.descriptor()});
}

class DeclarationScan {
 public:
  DeclarationScan(const Inspector& inspector, const RuntimeClass& type)
      : inspector_(inspector), type_(type), file_(type.file.keepWhole()) {}

  void run() {
    scanDeclaration(
        {}, [&] { return type_.binaryName(); },
        [&] {
          scanAttributes(file_.attributesAt);
          scanNesting();
          for (const RecordComponent& component : file_.recordComponents().value_or(std::vector<RecordComponent>())) {
            scanAttributes(component.attributesAt);
          }
        });
    const auto require = [&](std::string_view name) { requireClass(name); };
    for (const RuntimeField& field : type_.fields) {
      scanDeclaration(
          {}, [&] { return labelOf(field); },
          [&] {
            visitClassIn(field.descriptor(), require);
            scanAttributes(field.info->attributesAt);
          });
    }
    for (const RuntimeMethod& method : type_.methods) {
      scanDeclaration(
          method.name(), [&] { return labelOf(method); },
          [&] {
            visitClassesOf(method, require);
            scanAttributes(method.info->attributesAt);
          });
    }
  }

 private:
  /// Lays the problems that `scan` adds to one declaration.
  void scanDeclaration(std::string_view methodName, FunctionRef<std::string()> label, FunctionRef<void()> scan) {
    const std::size_t before = inspector_.problems.size();
    scan();
    for (Problem& problem : std::span(inspector_.problems).subspan(before)) {
      problem.use = useInDeclaration(type_, methodName);
      problem.isReflective = true;
      problem.notes.push_back({"met by", "reflection on " + label()});
    }
  }

  void requireClass(std::string_view name) {
    if (const JavaException* failure = inspector_.load(name).failure) inspector_.addUnloadable(name, *failure, {});
  }

  void scanAttributes(std::uint32_t tableAt) {
    walkAttributes(file_.bytes.data() + tableAt, [&](std::uint16_t nameIndex, ByteSpan body) {
      const std::string_view name = file_.pool.utf8(nameIndex);
      if (name == "Code") return false;
      const Attribute attribute = attributeNamed(name);
      if (attribute == Attribute::Signature) {
        scanSignature(file_.signature(tableAt));
      } else if (existsInVersion(attribute, file_.majorVersion)) {
        inspectAnnotations(inspector_, file_.pool, attribute, body);
      }
      return false;
    });
  }

  void scanSignature(std::string_view signature) {
    walkSignature(signature, [&](std::string_view name, std::size_t arguments) {
      const auto [named, failure] = inspector_.load(name);
      if (failure != nullptr) {
        inspector_.addUnloadable(name, *failure, {}, "java.lang.TypeNotPresentException");
      } else if (arguments != 0 && !named->isJdkCode) {
        compareTypeArguments(*named, arguments);
      }
    });
  }

  void compareTypeArguments(const RuntimeClass& generic, std::size_t arguments) {
    const ClassFile& file = generic.file.keepWhole();
    const std::optional<std::size_t> parameters =
        walkSignature(file.signature(file.attributesAt), [](std::string_view, std::size_t) {});
    if (!parameters || parameters == arguments) return;
    inspector_.add(FindingKind::IncompatibleChange, "java.lang.reflect.MalformedParameterizedTypeException",
                   concat("the number of its type parameters is ", *parameters, ", not ", arguments),
                   generic.binaryName(), {});
  }

  /// For getDeclaredClasses(), getDeclaringClass() and getEnclosingClass(). HotSpot's reflection passes over a nest
  /// host, a nest member or a permitted subclass that does not load.
  void scanNesting() {
    const ConstantPool& pool = file_.pool;
    for (const InnerClass& entry : file_.innerClasses()) {
      if (entry.outer == 0) continue;
      if (pool.className(entry.outer) == file_.name()) requireClass(pool.className(entry.inner));
      if (pool.className(entry.inner) == file_.name()) requireClass(pool.className(entry.outer));
    }
    const std::optional<ByteSpan> enclosing = file_.attribute(file_.attributesAt, "EnclosingMethod");
    if (enclosing && enclosing->size() >= 2 && pool.tag(readU2(enclosing->data())) == Tag::Class) {
      requireClass(pool.className(readU2(enclosing->data())));
    }
  }

  const Inspector& inspector_;
  const RuntimeClass& type_;
  const ClassFile& file_;
};

/// Searches for `main` as Class.getMethod does: it lists a class's methods, and turns to its supertypes only if the
/// method is not among them. Each class that it lists is added to `listed`.
const RuntimeMethod* searchForMain(const RuntimeClass& type, std::string_view parameters, bool isPublicOnly,
                                   std::vector<const RuntimeClass*>& listed) {
  for (const RuntimeClass* owner = &type; owner != nullptr; owner = owner->superclass) {
    const auto list = [&](const RuntimeClass* each) {
      if (std::ranges::find(listed, each) == listed.end()) listed.push_back(each);
    };
    list(owner);
    for (const RuntimeMethod& method : owner->methods) {
      const bool isMain = method.name() == "main" && std::string_view(method.descriptor()).starts_with(parameters);
      if (isMain && (method.flags().isPublic() || !isPublicOnly)) return &method;
    }
    for (const RuntimeClass* direct : owner->interfaces) {
      list(direct);
      std::ranges::for_each(direct->allInterfaces, list);
    }
  }
  return nullptr;
}

/// Other methods that are called `main` make no program of their class.
bool canStart(const RuntimeClass& type, const RuntimeMethod& main, bool mayBeOfInstance) {
  if (main.flags().isPrivate() || returnType(main.descriptor()) != "V") return false;
  if (main.flags().isStatic()) return true;
  const RuntimeMethod* constructor = type.findMethod("<init>", "()V");
  return mayBeOfInstance && !type.flags.isAbstract() && constructor != nullptr && !constructor->flags().isPrivate();
}

}  // namespace

void inspectDeclarations(const Inspector& inspector, const RuntimeClass& type) {
  DeclarationScan(inspector, type).run();
}

void requireTypesOf(const Inspector& inspector, const RuntimeClass& owner, Members members, const Use& use,
                    std::string_view reflector) {
  if (owner.isJdkCode) return;
  const Inspector ofOwner{inspector.mutator, inspector.lookup, owner.loader(), inspector.problems};
  const auto requireFor = [&](const auto& member) {
    return [&](std::string_view name) {
      const JavaException* failure = ofOwner.load(name).failure;
      if (failure == nullptr) return;
      ofOwner.addUnloadable(name, *failure, use)
          .notes.push_back({"met by", concat(reflector, ", which reflects on ", labelOf(member))});
    };
  };
  if (members == Members::Fields) {
    for (const RuntimeField& field : owner.fields) visitClassIn(field.descriptor(), requireFor(field));
    return;
  }
  const bool wantsConstructors = members == Members::Constructors || members == Members::PublicConstructors;
  const bool wantsAll = members == Members::Methods || members == Members::Constructors;
  for (const RuntimeMethod& method : owner.methods) {
    if (method.isConstructor() == wantsConstructors && (wantsAll || method.flags().isPublic()))
      visitClassesOf(method, requireFor(method));
  }
}

void inspectMainClass(const Inspector& inspector, const RuntimeClass& type) {
  // From this release on, `main` need not be public or static, or have a parameter.
  constexpr int kFlexibleMainSince = 25;
  constexpr std::string_view kArguments = "([Ljava/lang/String;)";
  const std::optional<JdkHome>& jdk = inspector.mutator.world().get<Loaders>().settings().jdk;
  std::vector<const RuntimeClass*> forPublic;
  std::vector<const RuntimeClass*> forAny;
  const RuntimeMethod* main = searchForMain(type, kArguments, true, forPublic);
  const bool isFlexible = jdk && jdk->feature >= kFlexibleMainSince;
  if (main == nullptr && isFlexible) {
    main = searchForMain(type, kArguments, false, forAny);
    if (main == nullptr || main->flags().isPrivate()) main = searchForMain(type, "()", false, forAny);
  }
  if (main == nullptr || !canStart(type, *main, isFlexible)) return;

  const Use use = useInDeclaration(type, "main");
  for (const RuntimeClass* owner : forPublic)
    requireTypesOf(inspector, *owner, Members::PublicMethods, use, "the launcher");
  for (const RuntimeClass* owner : forAny) requireTypesOf(inspector, *owner, Members::Methods, use, "the launcher");
  if (!main->flags().isStatic()) requireTypesOf(inspector, type, Members::Constructors, use, "the launcher");
}

}  // namespace classload::vm
