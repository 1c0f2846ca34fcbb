#include <string>
#include <vector>

#include "support/catch.hpp"
#include "verify/small_world.hpp"

namespace classload::test {
namespace {

using Names = std::vector<std::string>;

TEST_CASE("a class is assignable to its superclasses only") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(Lt/Cat;)Lt/Animal;", "aload_0, areturn") == "ok");
  CHECK(verdictOn(version, "(Lt/Animal;)Lt/Cat;", "aload_0, areturn") == "VerifyError");
  CHECK(verdictOn(version, "(Lt/Pet;)Lt/Cat;", "aload_0, areturn") == "VerifyError");
}

TEST_CASE("any class passes for an interface") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(Lt/Cat;)Lt/Pet;", "aload_0, areturn") == "ok");
  CHECK(verdictOn(version, "(Ljava/lang/Object;)Lt/Pet;", "aload_0, areturn") == "ok");
}

TEST_CASE("arrays are covariant in references only") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "([Lt/Cat;)[Lt/Animal;", "aload_0, areturn") == "ok");
  CHECK(verdictOn(version, "([Lt/Animal;)[Lt/Cat;", "aload_0, areturn") == "VerifyError");
  CHECK(verdictOn(version, "([[I)[Ljava/lang/Object;", "aload_0, areturn") == "ok");
  CHECK(verdictOn(version, "([I)[Ljava/lang/Object;", "aload_0, areturn") == "VerifyError");
  CHECK(verdictOn(version, "([B)[Z", "aload_0, areturn") == "VerifyError");
  CHECK(verdictOn(version, "([Lt/Cat;)[[Lt/Cat;", "aload_0, areturn") == "VerifyError");
}

TEST_CASE("an array is Cloneable and Serializable") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "([I)Ljava/lang/Cloneable;", "aload_0, areturn") == "ok");
  CHECK(verdictOn(version, "([[Lt/Cat;)[Ljava/io/Serializable;", "aload_0, areturn") == "ok");
  CHECK(verdictOn(version, "([Lt/Cat;)Lt/Pet;", "aload_0, areturn") == "VerifyError");
}

TEST_CASE("only type inference lets an array of primitives pass for any interface") {
  CHECK(verdictOn(kChecked, "([I)Lt/Pet;", "aload_0, areturn") == "VerifyError");
  CHECK(verdictOn(kInferred, "([I)Lt/Pet;", "aload_0, areturn") == "ok");
}

TEST_CASE("nothing is loaded where the names decide") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(outcomeOf(version, "(Lt/Gone;)Lt/Gone;", "aload_0, areturn").requests.empty());
  CHECK(outcomeOf(version, "(Lt/Gone;)Ljava/lang/Object;", "aload_0, areturn").requests.empty());
  CHECK(outcomeOf(version, "()Lt/Gone;", "aconst_null, areturn").requests.empty());
  CHECK(
      outcomeOf(version, "()V", "aconst_null, checkcast t.Gone, getfield t.Gone.f Lt/Lost;, return").requests.empty());
}

TEST_CASE("the target of an assignment is loaded first, and the source only if that is no interface") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(outcomeOf(version, "(Lt/Cat;)Lt/Animal;", "aload_0, areturn").requests == Names{"t.Animal", "t.Cat"});
  CHECK(outcomeOf(version, "(Lt/Gone;)Lt/Pet;", "aload_0, areturn").requests == Names{"t.Pet"});
  CHECK(verdictOn(version, "(Lt/Gone;)Lt/Animal;", "aload_0, areturn") == "NoClassDefFoundError");
}

TEST_CASE("type checking takes arguments from the last, and inference from the first") {
  const std::string code = "aload_0, aload_0, invokestatic t.T.n (Lt/Pet;Ljava/lang/Runnable;)V, return";
  CHECK(outcomeOf(kChecked, "(Lt/Cat;)V", code).requests == Names{"java.lang.Runnable", "t.Pet"});
  CHECK(outcomeOf(kInferred, "(Lt/Cat;)V", code).requests == Names{"t.Pet", "java.lang.Runnable"});
}

TEST_CASE("type checking starts with the constructors, and inference ends with them") {
  const ClassBuilder subject =
      ClassBuilder("t.T").staticMethod("m", "(Lt/Cat;)Lt/Gone;", "aload_0, areturn").method("<init>", "()V", "return");
  CHECK(verdictOn(kChecked, subject) == "VerifyError");
  CHECK(verdictOn(kInferred, subject) == "NoClassDefFoundError");
}

TEST_CASE("a catch type is loaded") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", "a: return, b: return, .catch a b b t.Gone") == "NoClassDefFoundError");
}

TEST_CASE("type checking loads even Throwable as a catch type") {
  const std::string code = "a: return, b: return, .catch a b b java.lang.Throwable";
  CHECK(outcomeOf(kChecked, "()V", code).requests == Names{"java.lang.Throwable"});
  CHECK(outcomeOf(kInferred, "()V", code).requests.empty());
}

TEST_CASE("inference loads Object, and any far superclass that the code names") {
  const auto requestsFor = [](int version, const std::string& code) {
    return outcomeOf(version, ClassBuilder("t.T").extends("t.Cat").staticMethod("m", "()V", code)).requests;
  };
  const std::string naming = "aconst_null, checkcast t.Animal, return";
  CHECK(requestsFor(kInferred, "return") == Names{"java.lang.Object"});
  CHECK(requestsFor(kInferred, naming) == Names{"java.lang.Object", "t.Animal"});
  CHECK(requestsFor(kChecked, naming).empty());
}

TEST_CASE("an object is not used before its constructor has run") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()Lt/Cat;", "new t.Cat, areturn") == "VerifyError");
  CHECK(verdictOn(version, "()V", "new t.Cat, invokevirtual t.Cat.m ()V, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "new t.Cat, putstatic t.T.f Ljava/lang/Object;, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "new t.Cat, checkcast t.Cat, return") == "VerifyError");
}

TEST_CASE("a constructor initializes every copy of its object, and no other object") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()Lt/Cat;", "new t.Cat, dup, astore_0, invokespecial t.Cat.<init> ()V, aload_0, areturn") ==
        "ok");
  CHECK(verdictOn(version, "()Lt/Cat;", "new t.Cat, new t.Cat, invokespecial t.Cat.<init> ()V, areturn") ==
        "VerifyError");
}

TEST_CASE("a constructor runs once, on an object of its own class") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V",
                  "new t.Cat, dup, invokespecial t.Cat.<init> ()V, invokespecial t.Cat.<init> ()V, return") ==
        "VerifyError");
  CHECK(verdictOn(version, "()V", "new t.Cat, invokespecial t.Animal.<init> ()V, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "new t.Cat, invokevirtual t.Cat.<init> ()V, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "aconst_null, invokespecial t.Cat.<init> ()V, return") == "VerifyError");
}

TEST_CASE("only type checking lets an uninitialized object be compared or locked") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(kChecked, "()V", "new t.Cat, monitorenter, return") == "ok");
  CHECK(verdictOn(kInferred, "()V", "new t.Cat, monitorenter, return") == "VerifyError");
  CHECK(verdictOn(kChecked, "()V", "new t.Cat, dup, if_acmpeq a, a: return") == "ok");
  CHECK(verdictOn(kInferred, "()V", "new t.Cat, dup, if_acmpeq a, a: return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "new t.Cat, ifnull a, a: return") == "ok");
}

TEST_CASE("an uninitialized object may cross a backward branch") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(I)V", "new t.Cat, a: iload_0, ifeq a, invokespecial t.Cat.<init> ()V, return") == "ok");
}

TEST_CASE("a handler cannot use an object whose constructor threw") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V",
                  "new t.Cat, dup, astore_0, a: invokespecial t.Cat.<init> ()V, b: return, c: aload_0, "
                  "invokespecial t.Cat.<init> ()V, return, .catch a b c") == "VerifyError");
}

std::string verdictOnConstructor(int version, const std::string& code) {
  return verdictOn(version, ClassBuilder("t.T").extends("t.Cat").field("own", "I").method("<init>", "(I)V", code));
}

TEST_CASE("a constructor calls its own class's or its direct superclass's, on every path") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOnConstructor(version, "aload_0, invokespecial t.Cat.<init> ()V, return") == "ok");
  CHECK(verdictOnConstructor(version, "aload_0, invokespecial t.T.<init> ()V, return") == "ok");
  CHECK(verdictOnConstructor(version, "aload_0, invokespecial t.Animal.<init> ()V, return") == "VerifyError");
  CHECK(verdictOnConstructor(version, "return") == "VerifyError");
  CHECK(verdictOnConstructor(version, "iload_1, ifeq a, aload_0, invokespecial t.Cat.<init> ()V, a: return") ==
        "VerifyError");
  CHECK(verdictOnConstructor(version, "aconst_null, athrow") == "ok");
}

TEST_CASE("before super(), a constructor may set only the fields that its class declares") {
  const int version = GENERATE(kChecked, kInferred);
  const std::string rest = ", aload_0, invokespecial t.Cat.<init> ()V, return";
  CHECK(verdictOnConstructor(version, "aload_0, iconst_0, putfield t.T.own I" + rest) == "ok");
  CHECK(verdictOnConstructor(version, "aload_0, iconst_0, putfield t.T.inherited I" + rest) == "VerifyError");
  CHECK(verdictOnConstructor(version, "aload_0, getfield t.T.own I, pop" + rest) == "VerifyError");
}

TEST_CASE("only type inference lets a constructor store `this` in its own field before super()") {
  const ClassBuilder subject =
      ClassBuilder("t.T")
          .field("self", "Lt/T;")
          .method("<init>", "()V", "aload_0, aload_0, putfield t.T.self Lt/T;, aconst_null, athrow");
  CHECK(verdictOn(kChecked, subject) == "VerifyError");
  CHECK(verdictOn(kInferred, subject) == "ok");
}

TEST_CASE("a constructor cannot catch the failure of super() and return") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(
      verdictOnConstructor(version, "aload_0, a: invokespecial t.Cat.<init> ()V, b: return, c: return, .catch a b c") ==
      "VerifyError");
}

TEST_CASE("a constructor cannot try super() again by way of a subroutine") {
  const std::string start =
      "jsr s, aload_0, a: invokespecial t.Cat.<init> ()V, b: return, s: astore_2, ret 2, c: pop, ";
  CHECK(verdictOnConstructor(kInferred, start + "aconst_null, athrow, .catch a b c") == "ok");
  CHECK(verdictOnConstructor(kInferred, start + "jsr s, aconst_null, athrow, .catch a b c") == "VerifyError");
}

/// In a subclass of t.Cat that implements t.Pet.
std::string verdictOnMethod(int version, const std::string& descriptor, const std::string& code) {
  return verdictOn(version, ClassBuilder("t.T").extends("t.Cat").implements("t.Pet").method("m", descriptor, code));
}

TEST_CASE("invokespecial calls this class or a superclass, on an object of this class") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOnMethod(version, "()V", "aload_0, invokespecial t.Animal.m ()V, return") == "ok");
  CHECK(verdictOnMethod(version, "()V", "aload_0, invokespecial t.Dog.m ()V, return") == "VerifyError");
  CHECK(verdictOnMethod(version, "(Lt/Cat;)V", "aload_1, invokespecial t.Cat.m ()V, return") == "VerifyError");
}

TEST_CASE("invokespecial calls only a direct superinterface") {
  CHECK(verdictOnMethod(kChecked, "()V", "aload_0, invokespecial interface t.Pet.m ()V, return") == "ok");
  CHECK(verdictOnMethod(kChecked, "()V", "aload_0, invokespecial interface java.util.List.m ()V, return") ==
        "VerifyError");
}

/// In a subclass of other.Middle, which extends other.Base with its protected members.
std::string verdictInHeir(int version, const std::string& name, const std::string& parameter, const std::string& code,
                          const ClassBuilder& middle = ClassBuilder("other.Middle").extends("other.Base")) {
  using namespace testing::access;
  const ClassBuilder base = ClassBuilder("other.Base")
                                .field("f", "I", kProtected)
                                .method("p", "()V", "return", kProtected)
                                .method("<init>", "()V", "aconst_null, athrow", kProtected);
  return verdictOn(version, ClassBuilder(name).extends("other.Middle").staticMethod("m", "(" + parameter + ")V", code),
                   {base, middle, ClassBuilder::makeInterface("other.Constants").constant("f", 1)});
}

TEST_CASE("a protected member of another package is used only on this class") {
  const int version = GENERATE(kChecked, kInferred);
  const std::string code =
      GENERATE("aload_0, getfield other.Middle.f I, return", "aload_0, iconst_0, putfield other.Base.f I, return",
               "aload_0, invokevirtual other.Base.p ()V, return");
  CHECK(verdictInHeir(version, "t.T", "Lt/T;", code) == "ok");
  CHECK(verdictInHeir(version, "t.T", "Lother/Middle;", code) == "VerifyError");
  CHECK(verdictInHeir(version, "other.T", "Lother/Middle;", code) == "ok");
}

TEST_CASE("a protected constructor of another package makes no objects") {
  const int version = GENERATE(kChecked, kInferred);
  const std::string code = "new other.Base, invokespecial other.Base.<init> ()V, return";
  CHECK(verdictInHeir(version, "t.T", "", code) == "VerifyError");
  CHECK(verdictInHeir(version, "other.T", "", code) == "ok");
}

TEST_CASE("only type checking sees that an interface's field hides a protected one") {
  const ClassBuilder middle = ClassBuilder("other.Middle").extends("other.Base").implements("other.Constants");
  const std::string code = "aload_0, getfield other.Middle.f I, return";
  CHECK(verdictInHeir(kChecked, "t.T", "Lother/Middle;", code, middle) == "ok");
  CHECK(verdictInHeir(kInferred, "t.T", "Lother/Middle;", code, middle) == "VerifyError");
}

TEST_CASE("Object's clone() is public on arrays only") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "([I)V", "aload_0, invokevirtual java.lang.Object.clone ()Ljava/lang/Object;, return") ==
        "ok");
  CHECK(verdictOn(version, "([I)V", "aload_0, invokevirtual java.lang.Object.finalize ()V, return") == "VerifyError");
  CHECK(verdictOn(version, "(Lt/Cat;)V",
                  "aload_0, invokevirtual java.lang.Object.clone ()Ljava/lang/Object;, return") == "VerifyError");
}

}  // namespace
}  // namespace classload::test
