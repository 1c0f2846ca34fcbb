// Lays out the classes of a program:
//
//     g.Main      static fields of all types, static methods, and the entries
//     g.Base      instance fields of all types; it implements g.Face, and g.Sub0 to g.Sub5 extend it or each other
//     g.LateN     a static method and an initializer, first used in a late round
//     g.HandleN   a method handle in a static final
#include <array>

#include "base/text.hpp"
#include "generated/method_generator.hpp"
#include "generated/program.hpp"

namespace classload::test {
namespace {

using vm::concat;

class ProgramGenerator {
 public:
  explicit ProgramGenerator(unsigned seed) : context_(seed), dice_(context_.dice) {
    context_.risk = dice_.oneOf({0, 0, 1, 2, 4, 10});
    context_.libraryPercent = dice_.oneOf({0, 3, 10, 30});
    context_.usesHandles = dice_.percent(15);
    largest_ = dice_.oneOf({25, 60, 60, 150, 150, 400});
  }

  Program generate() {
    addBase();
    addSubclasses();
    addStatics();
    const bool hasLongLoops = dice_.percent(20);
    for (unsigned left = 2 + dice_.below(9); left > 0; --left) {
      const std::string name = concat('m', left);
      const unsigned choice = dice_.below(100);
      if (left == 1) {
        addStaticMethod(main_, name, largest_, hasLongLoops ? 100'000 : kBudget);
      } else if (choice < 45) {
        addStaticMethod(main_, name, anySize(), kBudget);
      } else if (choice < 80) {
        addVirtualMethod(name);
      } else if (choice < 90) {
        addConstructor();
      } else {
        addLateClass(name);
      }
    }
    program_.entries.emplace_back("show");
    program_.classes.insert(program_.classes.end(), {main_, base_, face_, {.name = "g.Marker", .flags = kInterface}});
    program_.classes.insert(program_.classes.end(), subclasses_.begin(), subclasses_.end());
    return std::move(program_);
  }

 private:
  static constexpr unsigned kPublic = access_flag::kPublic;
  static constexpr unsigned kStatic = kPublic | access_flag::kStatic;
  static constexpr unsigned kInterface = kPublic | access_flag::kInterface | access_flag::kAbstract;
  static constexpr std::uint64_t kBudget = 4000;
  static constexpr const char* kHandleType = "Ljava/lang/invoke/MethodHandle;";

  /// A writer that puts leaves for all placeholders.
  MethodGenerator plainWriter() { return {context_, {}, 0, 0}; }

  void addFixed(GeneratedClass& owner, std::string name, std::string descriptor, unsigned flags,
                const std::string& code) {
    MethodGenerator writer = plainWriter();
    writer.expand(code);
    owner.methods.push_back({std::move(name), std::move(descriptor), flags, writer.lines()});
  }

  void addBase() {
    MethodGenerator show = plainWriter();
    std::string constructor =
        "aload_0, invokespecial java.lang.Object.<init> ()V, aload_0, iload_1, putfield g.Base.number I";
    base_.fields.push_back({"number", "I", kPublic | access_flag::kFinal});
    for (const char type : kInstanceFieldTypes) {
      for (const bool isVolatile : {false, true}) {
        const std::string name = concat(isVolatile ? "volatile" : "plain", type);
        const std::string field = concat("g.Base.", name, ' ', descriptorFor(type));
        base_.fields.push_back({name, descriptorFor(type), isVolatile ? kPublic | access_flag::kVolatile : kPublic});
        if (type == 'N') constructor += ", aload_0, aload_0, putfield " + field;
        if (type == 'T') constructor += ", aload_0, %#T, putfield " + field;
        show.expand("aload_0, getfield " + field);
        show.see(type);
      }
    }
    show.expand("return");
    base_.methods.push_back({"show", "()V", kPublic, show.lines()});
    addFixed(base_, "<init>", "(I)V", kPublic, constructor + ", return");
    addFixed(base_, "number", "()I", kPublic, "aload_0, getfield g.Base.number I, ireturn");
  }

  void addSubclasses() {
    std::string cases = "invokestatic Support.kind ()I, switch";
    std::string bodies;
    for (unsigned index = 0; index < subclasses_.size(); ++index) {
      GeneratedClass& type = subclasses_[index];
      type.name = concat("g.Sub", index);
      type.superclass = index == 0 || dice_.percent(30) ? "g.Base" : subclasses_[dice_.below(index)].name;
      if (dice_.percent(30)) type.interfaces.emplace_back("g.Marker");
      if (index + 1 == subclasses_.size()) type.flags |= access_flag::kFinal;
      addFixed(type, "<init>", "(I)V", kPublic,
               concat("aload_0, iload_1, invokespecial ", type.superclass, ".<init> (I)V, return"));
      addFixed(type, "make", "()Lg/Base;", kStatic,
               concat("new ", type.name, ", dup, invokestatic Support.anInt ()I, invokespecial ", type.name,
                      ".<init> (I)V, areturn"));
      if (dice_.percent(30)) addFixed(type, "scaled", "(I)I", kPublic, "iload_1, %#I, ixor, ireturn");
      if (dice_.percent(20)) addFixed(type, "number", "()I", kPublic, "%#I, ireturn");
      cases += concat(' ', index, " case", index);
      bodies += concat(", case", index, ":, invokestatic ", type.name, ".make ()Lg/Base;, areturn");
    }
    addFixed(main_, "make", "()Lg/Base;", kStatic, concat(cases, " default case0", bodies));
  }

  void addStatics() {
    MethodGenerator show = plainWriter();
    std::string initializer;
    constexpr std::array<std::pair<const char*, unsigned>, 3> kKinds{
        {{"plain", 0}, {"volatile", access_flag::kVolatile}, {"final", access_flag::kFinal}}};
    for (const char type : kAllTypes) {
      for (const auto& [kind, flag] : kKinds) {
        const std::string field = concat("g.Main.", kind, type, ' ', descriptorFor(type));
        main_.fields.push_back({concat(kind, type), descriptorFor(type), kStatic | flag});
        // The last leaf of each type is a fresh input.
        initializer += concat(rulesFor(stackTypeOf(type), RuleKind::Leaf).back(), ", putstatic ", field, ", ");
        show.expand("getstatic " + field);
        if (type == 'N') show.expand("dup, invokevirtual g.Base.show ()V");
        show.see(type);
      }
    }
    show.expand("invokestatic g.Main.make ()Lg/Base;, putstatic g.Main.plainN Lg/Base;, return");
    main_.methods.push_back({"show", "()V", kStatic, show.lines()});
    addFixed(main_, "<clinit>", "()V", access_flag::kStatic, initializer + "return");
  }

  unsigned anySize() { return dice_.percent(50) ? 4 + dice_.below(15) : 20 + dice_.below(largest_); }
  unsigned anyLock() { return dice_.percent(10) ? access_flag::kSynchronized : 0; }

  Signature anySignature(bool hasReceiver) {
    constexpr std::string_view kCommonTypes = "IIIJJFDDNO";
    Signature signature{.hasReceiver = hasReceiver, .isRecursive = dice_.percent(10)};
    if (signature.isRecursive) signature.parameters = "I";
    for (unsigned count = dice_.oneOf({0, 1, 1, 2, 2, 3, 4, 5, 7, 14}); count > 0; --count) {
      signature.parameters += dice_.oneOf(dice_.percent(75) ? kCommonTypes : kAllTypes);
    }
    signature.result = dice_.percent(10) ? 'V' : dice_.oneOf(dice_.percent(60) ? kCommonTypes : kAllTypes);
    return signature;
  }

  /// Returns the cost of a call.
  std::uint64_t addRandom(GeneratedClass& owner, const std::string& name, const Signature& signature, unsigned flags,
                          unsigned size, std::uint64_t budget, const Callee* relative) {
    const unsigned depth = signature.isRecursive ? 4 : 1;
    MethodGenerator writer(context_, signature, size, budget / depth);
    writer.writeBody(relative);
    owner.methods.push_back({name, signature.descriptor(), flags, writer.lines()});
    return writer.cost() * depth;
  }

  /// Lets later methods call `callee`, and adds an entry that calls it with fresh inputs.
  void offer(const Callee& callee) {
    context_.callees.push_back(callee);
    MethodGenerator writer = plainWriter();
    if (callee.isLate) writer.expand("invokestatic Support.isLate ()Z, ifne @a, return, @a:");
    writer.expand(callee.before);
    for (std::size_t index = 0; index < callee.signature.parameters.size(); ++index) {
      writer.expand(rulesFor(stackTypeOf(callee.signature.parameters[index]), RuleKind::Leaf).back());
      if (index == 0 && callee.signature.isRecursive) writer.expand("iconst_3, iand");
    }
    writer.expand(callee.call);
    if (callee.signature.result != 'V') writer.see(callee.signature.result);
    writer.expand("return");
    program_.entries.push_back(concat("enter", program_.entries.size()));
    main_.methods.push_back({program_.entries.back(), "()V", kStatic, writer.lines()});
  }

  void offerHandle(Callee callee, const std::string& owner, const std::string& name) {
    if (!context_.usesHandles || dice_.percent(50)) return;
    const bool hasReceiver = callee.signature.hasReceiver;
    std::string descriptor = callee.signature.descriptor();
    GeneratedClass holder{.name = "g.Handle" + name,
                          .fields = {{"handle", kHandleType, kStatic | access_flag::kFinal}}};
    const std::string field = concat(holder.name, ".handle ", kHandleType);
    addFixed(
        holder, "<clinit>", "()V", access_flag::kStatic,
        concat(
            "invokestatic java.lang.invoke.MethodHandles.lookup ()Ljava/lang/invoke/MethodHandles$Lookup;, ldc class ",
            owner, ", ldc \"", name, "\", ldc \"", descriptor, "\", iconst_", hasReceiver ? 0 : 1, ", iconst_",
            dice_.below(5),
            ", invokestatic Support$Handles.find (Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/Class;",
            "Ljava/lang/String;Ljava/lang/String;II)", kHandleType, ", putstatic ", field, ", return"));
    program_.classes.push_back(std::move(holder));
    if (hasReceiver) descriptor.insert(1, "Lg/Base;");
    callee.before = concat("getstatic ", field, hasReceiver ? ", %!N" : "");
    callee.call =
        concat("invokevirtual java.lang.invoke.MethodHandle.", dice_.oneOf({"invokeExact ", "invoke "}), descriptor);
    callee.cost += 100;
    offer(callee);
  }

  Callee addStaticMethod(GeneratedClass& owner, const std::string& name, unsigned size, std::uint64_t budget) {
    const Signature signature = anySignature(false);
    Callee callee{signature, "", concat("invokestatic ", owner.name, '.', name, ' ', signature.descriptor())};
    callee.cost =
        addRandom(owner, name, signature, kStatic | anyLock(), size, budget, signature.isRecursive ? &callee : nullptr);
    callee.isLate = &owner != &main_;
    offer(callee);
    if (!callee.isLate) offerHandle(callee, owner.name, name);
    return callee;
  }

  void addVirtualMethod(const std::string& name) {
    const Signature signature = anySignature(true);
    const std::string member = concat('.', name, ' ', signature.descriptor());
    Callee callee{signature, "%!N", "invokevirtual g.Base" + member};
    const Callee self = callee;
    const bool isFinal = dice_.percent(25);
    const unsigned flags = kPublic | (isFinal ? access_flag::kFinal : 0);
    const unsigned lock = anyLock();
    callee.cost =
        addRandom(base_, name, signature, flags | lock, anySize(), kBudget, signature.isRecursive ? &self : nullptr);
    for (GeneratedClass& type : subclasses_) {
      if (isFinal || dice_.percent(55)) continue;
      const Callee overridden{signature, "aload_0", concat("invokespecial ", type.superclass, member), callee.cost};
      const Callee* relative = signature.isRecursive ? &self : dice_.percent(30) ? &overridden : nullptr;
      const unsigned size = std::min(anySize(), 60U);
      callee.cost =
          std::max(callee.cost, addRandom(type, name, signature, kPublic | anyLock(), size, kBudget, relative));
    }
    offer(callee);
    offerHandle(callee, "g.Base", name);
    if (dice_.percent(50)) return;
    face_.methods.push_back({name, signature.descriptor(), kPublic | access_flag::kAbstract});
    callee.call = "invokeinterface g.Face" + member;
    offer(callee);
  }

  void addConstructor() {
    Signature signature = anySignature(true);
    signature.isRecursive = false;
    signature.result = 'V';
    const std::string descriptor = signature.descriptor();
    for (const GeneratedMethod& method : base_.methods) {
      if (method.name == "<init>" && method.descriptor == descriptor) return;
    }
    MethodGenerator writer(context_, signature, anySize(), kBudget);
    writer.expand("aload_0, %#I, invokespecial g.Base.<init> (I)V");
    writer.writeBody();
    base_.methods.push_back({"<init>", descriptor, kPublic, writer.lines()});
    signature.result = 'N';
    offer({signature, "new g.Base, dup", "invokespecial g.Base.<init> " + descriptor, writer.cost()});
  }

  /// The initializer calls the class's method while the class is not ready, and may fail.
  void addLateClass(const std::string& name) {
    GeneratedClass type{.name = "g.Late" + name};
    const Callee own = addStaticMethod(type, name, anySize(), kBudget);
    addRandom(type, "<clinit>", {}, access_flag::kStatic, anySize(), 4 * kBudget, &own);
    program_.classes.push_back(std::move(type));
  }

  ProgramContext context_;
  Dice& dice_;
  unsigned largest_;
  Program program_;
  GeneratedClass main_{.name = "g.Main"};
  GeneratedClass face_{.name = "g.Face", .flags = kInterface, .interfaces = {"Support$Solid"}};
  GeneratedClass base_{.name = "g.Base", .interfaces = {"g.Face"}};
  std::array<GeneratedClass, 6> subclasses_;
};

}  // namespace

Program generateProgram(unsigned seed) { return ProgramGenerator(seed).generate(); }

}  // namespace classload::test
