#include <classload/class_view.hpp>

#include "class_files/samples.hpp"

namespace classload::test {
namespace {

template <class Value>
Value valueOf(const Annotation& annotation, std::string_view name) {
  const AnnotationValue* found = annotation.find(name);
  REQUIRE(found != nullptr);
  return std::get<Value>(found->value);
}

template <class Member>
Member memberNamed(const std::vector<Member>& members, std::string_view name) {
  const auto found = std::ranges::find(members, name, &Member::name);
  REQUIRE(found != members.end());
  return *found;
}

TEST_CASE("a view gives a class's names and supertypes") {
  const ClassView view(sample("lib.Shelf"));
  CHECK(view.name() == "lib.Shelf");
  CHECK(view.majorVersion() == 61);
  CHECK(view.flags() == (access_flag::kPublic | access_flag::kSuper));
  CHECK(view.superclass() == "java.util.AbstractList");
  CHECK(view.interfaces() == Names{"java.io.Serializable"});
  CHECK(view.signature().starts_with("<L:Llib/sub/Item;:Ljava/lang/Comparable<TL;>;Llib:Ljava/lang/Object;>"));
  CHECK(view.sourceFile() == "Shelf.java");
  CHECK(view.enclosingClass().empty());
  CHECK_FALSE(view.recordComponents());
  CHECK_FALSE(view.module());
  CHECK(ClassView(sample("lib.Shelf$Part")).enclosingClass() == "lib.Shelf");
  CHECK(ClassView(sample("lib.Shelf$Shape")).permittedSubclasses() == Names{"lib.Shelf$Box"});
}

TEST_CASE("a view gives annotations with values of every kind") {
  const std::vector<Annotation> annotations = ClassView(sample("lib.Shelf")).annotations();
  REQUIRE(annotations.size() == 2);
  const Annotation& tag = annotations[0];
  CHECK(tag.type == "lib.Tag");
  CHECK(tag.isVisible);
  CHECK(valueOf<bool>(tag, "z"));
  CHECK(valueOf<std::int8_t>(tag, "b") == -1);
  CHECK(valueOf<char16_t>(tag, "c") == u'é');
  CHECK(valueOf<std::int16_t>(tag, "s") == 2);
  CHECK(valueOf<std::int32_t>(tag, "i") == 3);
  CHECK(valueOf<std::int64_t>(tag, "j") == 4);
  CHECK(valueOf<float>(tag, "f") == 5.5F);
  CHECK(valueOf<double>(tag, "d") == 6.5);
  CHECK(valueOf<std::string>(tag, "text") == std::string(1, '\0') + "😀");
  CHECK(valueOf<AnnotationValue::Enum>(tag, "color").type == "lib.Tag$Color");
  CHECK(valueOf<AnnotationValue::Enum>(tag, "color").name == "RED");
  CHECK(valueOf<std::string>(valueOf<Annotation>(tag, "note"), "value") == "lib.sub.Item");
  CHECK(tag.find("absent") == nullptr);
  Names types;
  for (const AnnotationValue& item : valueOf<AnnotationValue::Array>(tag, "types")) {
    types.push_back(std::get<AnnotationValue::Type>(item.value).name);
  }
  CHECK(types == Names{"int[]", "void", "lib.sub.Item"});
  CHECK(annotations[1].type == "lib.Tag$Notes");
  CHECK_FALSE(annotations[1].isVisible);
}

TEST_CASE("a view gives members") {
  const ClassView view(sample("lib.Shelf"));
  CHECK(std::get<std::int64_t>(memberNamed(view.fields(), "SIZE").constant.value().value) == std::int64_t{1} << 40);
  CHECK(std::get<std::string>(memberNamed(view.fields(), "NAME").constant.value().value) == "lib.Shelf");
  const ClassView::Field part = memberNamed(view.fields(), "part");
  CHECK(part.descriptor == "Llib/Shelf$Part;");
  CHECK(part.flags == access_flag::kProtected);
  CHECK(part.annotations.at(0).type == "lib.Tag");
  CHECK_FALSE(part.constant);

  const ClassView::Method find = memberNamed(view.methods(), "find");
  CHECK_FALSE(find.hasCode);
  CHECK(find.signature == "<T:Llib/sub/Item;>(TT;I)TT;");
  CHECK(find.exceptions == Names{"java.io.IOException", "java.lang.IllegalStateException"});
  CHECK(find.parameterNames == Names{"key", "plain"});
  CHECK(find.annotations.at(0).type == "java.lang.Deprecated");
  REQUIRE(find.parameterAnnotations.size() == 2);
  CHECK(valueOf<std::int32_t>(find.parameterAnnotations[0].at(0), "i") == 1);
  CHECK(valueOf<std::string>(find.parameterAnnotations[0].at(1), "value") == "key");
  CHECK(find.parameterAnnotations[1].empty());

  CHECK(std::get<std::int32_t>(memberNamed(ClassView(sample("lib.Tag")).methods(), "i").defaultValue.value().value) ==
        7);
  const ClassView::Member items = ClassView(sample("lib.Shelf$Box")).recordComponents().value().at(0);
  CHECK(items.name == "items");
  CHECK(items.signature == "Ljava/util/List<Llib/sub/Item;>;");
  CHECK(valueOf<std::int32_t>(items.annotations.at(0), "i") == 9);
}

TEST_CASE("a view gives a module's declaration") {
  const ClassView view(sampleModule());
  const ClassView::Module declared = view.module().value();
  CHECK(declared.name == "lib");
  CHECK(declared.version == "1.2");
  REQUIRE(declared.requiredModules.size() == 3);
  CHECK(declared.requiredModules[1].module == "java.logging");
  CHECK(declared.requiredModules[1].isTransitive);
  CHECK(declared.requiredModules[2].isStatic);
  CHECK(declared.exports.at(0).name == "lib");
  CHECK(declared.opens.at(0).name == "lib.impl");
  CHECK(declared.opens.at(0).targets.size() == 2);
  CHECK(declared.uses == Names{"lib.Api"});
  CHECK(declared.provides.at(0).providers == Names{"lib.impl.Impl"});
  CHECK(valueOf<std::string>(view.annotations().at(0), "since") == "2");
}

TEST_CASE("a view gives what a class refers to") {
  const Names classes = ClassView(sample("lib.Shelf$Box")).referencedClasses();
  // These two appear only in a signature, and only in a type annotation.
  CHECK(std::ranges::binary_search(classes, "lib.sub.Item"));
  CHECK(std::ranges::binary_search(classes, "lib.Tag$OnType"));
  CHECK_FALSE(std::ranges::binary_search(classes, "lib.Shelf$Box"));

  const ClassView view(testing::ClassBuilder("t.A")
                           .staticMethod("f", "([[Lt/B;)V", "getstatic t.C.n Lt/D;, invokeinterface t.D.g ()V, return")
                           .build());
  CHECK(view.referencedClasses() == Names{"java.lang.Object", "t.B", "t.C", "t.D"});
  Names members;
  for (const MemberReference& member : view.referencedMembers()) {
    members.push_back(member.className + ' ' + member.name + ' ' + member.descriptor +
                      (member.isInterface ? " *" : ""));
  }
  CHECK(members == Names{"java.lang.Object <init> ()V", "t.C n Lt/D;", "t.D g ()V *"});
}

TEST_CASE("a view takes versions that no JDK at hand has, and previews") {
  CHECK(ClassView(testing::ClassBuilder("t.A").version(80).build()).majorVersion() == 80);
  CHECK(ClassView(testing::ClassBuilder("t.A").version(58, 65535).build()).minorVersion() == 65535);
  CHECK(ClassView(testing::ClassBuilder("t.A").version(45, 3).build()).name() == "t.A");
  CHECK_THROWS_AS(ClassView(Bytes()), ClassFormatError);
}

}  // namespace
}  // namespace classload::test
