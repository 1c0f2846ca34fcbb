#include "classfile/attributes.hpp"

#include <algorithm>

#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

struct Row {
  Attribute attribute;
  std::uint16_t since;
  std::string_view name;
};

// HotSpot heeds MethodParameters and the type annotations in older versions than JVMS table 4.7-B says.
constexpr Row kRows[] = {
    {Attribute::Unknown, version::kJava1, ""},
    {Attribute::Code, version::kJava1, "Code"},
    {Attribute::LineNumberTable, version::kJava1, "LineNumberTable"},
    {Attribute::LocalVariableTable, version::kJava1, "LocalVariableTable"},
    {Attribute::LocalVariableTypeTable, version::kJava5, "LocalVariableTypeTable"},
    {Attribute::StackMapTable, version::kJava6, "StackMapTable"},
    {Attribute::ConstantValue, version::kJava1, "ConstantValue"},
    {Attribute::Exceptions, version::kJava1, "Exceptions"},
    {Attribute::MethodParameters, version::kJava1, "MethodParameters"},
    {Attribute::Signature, version::kJava5, "Signature"},
    {Attribute::Synthetic, version::kJava1, "Synthetic"},
    {Attribute::Deprecated, version::kJava1, "Deprecated"},
    {Attribute::SourceFile, version::kJava1, "SourceFile"},
    {Attribute::SourceDebugExtension, version::kJava1, "SourceDebugExtension"},
    {Attribute::InnerClasses, version::kJava1, "InnerClasses"},
    {Attribute::EnclosingMethod, version::kJava5, "EnclosingMethod"},
    {Attribute::BootstrapMethods, version::kJava7, "BootstrapMethods"},
    {Attribute::NestHost, version::kJava11, "NestHost"},
    {Attribute::NestMembers, version::kJava11, "NestMembers"},
    {Attribute::Record, version::kJava16, "Record"},
    {Attribute::PermittedSubclasses, version::kJava17, "PermittedSubclasses"},
    {Attribute::VisibleAnnotations, version::kJava5, "RuntimeVisibleAnnotations"},
    {Attribute::InvisibleAnnotations, version::kJava5, "RuntimeInvisibleAnnotations"},
    {Attribute::VisibleTypeAnnotations, version::kJava5, "RuntimeVisibleTypeAnnotations"},
    {Attribute::InvisibleTypeAnnotations, version::kJava5, "RuntimeInvisibleTypeAnnotations"},
    {Attribute::VisibleParameterAnnotations, version::kJava5, "RuntimeVisibleParameterAnnotations"},
    {Attribute::InvisibleParameterAnnotations, version::kJava5, "RuntimeInvisibleParameterAnnotations"},
    {Attribute::AnnotationDefault, version::kJava5, "AnnotationDefault"},
};

static_assert(std::all_of(std::begin(kRows), std::end(kRows),
                          [](const Row& row) { return &row == &kRows[static_cast<std::size_t>(row.attribute)]; }));

}  // namespace

Attribute attributeNamed(std::string_view name) {
  for (const Row& row : kRows) {
    if (row.name == name) return row.attribute;
  }
  return Attribute::Unknown;
}

bool existsInVersion(Attribute attribute, std::uint16_t majorVersion) {
  return majorVersion >= kRows[static_cast<std::size_t>(attribute)].since;
}

}  // namespace classload::vm
