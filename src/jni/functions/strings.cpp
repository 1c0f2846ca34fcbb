// Strings. Native code always gets a copy, because most strings are stored as Latin-1.

#include "runtime/strings.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "jni/function_table.hpp"

namespace classload::vm {
namespace {

Ref requireString(const Environment& env, jstring reference) {
  Ref string = env.require(reference);
  if (string->type().name != "java/lang/String") {
    throwJava("java.lang.IllegalArgumentException", concat("JNI needs a String, not a ", string->type().binaryName()));
  }
  return string;
}

std::u16string regionOfString(const Environment& env, jstring reference, jsize start, jsize length) {
  const StringView view(requireString(env, reference));
  if (start < 0 || length < 0 || std::int64_t{start} + length > static_cast<std::int64_t>(view.length())) {
    throwJava("java.lang.StringIndexOutOfBoundsException");
  }
  std::u16string region(length, u'\0');
  for (std::size_t i = 0; i < region.size(); ++i) region[i] = view[start + i];
  return region;
}

/// With a zero at its end.
template <class Unit, class Text>
const Unit* copyOfText(const Text& text, jboolean* isCopy) {
  auto* copy = static_cast<Unit*>(allocateCopy((text.size() + 1) * sizeof(Unit), isCopy));
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

jstring newStringOfChars(Environment& env, const jchar* chars, jsize length) {
  if (length < 0) throwJava("java.lang.NegativeArraySizeException", concat(length));
  return env.local<jstring>(newString(env.thread(), std::u16string(chars, chars + length)));
}

jstring newStringOfUtf(Environment& env, const char* text) {
  return text == nullptr ? nullptr : env.local<jstring>(newString(env.thread(), decodeModifiedUtf8(text)));
}

jsize lengthOfString(Environment& env, jstring string) {
  return static_cast<jsize>(StringView(requireString(env, string)).length());
}

jsize utfLength(Environment& env, jstring string) {
  return static_cast<jsize>(std::min<jlong>(utfLengthAsLong(env, string), INT32_MAX - 1));
}

const jchar* getChars(Environment& env, jstring string, jboolean* isCopy) {
  return copyOfText<jchar>(toUtf16(requireString(env, string)), isCopy);
}

const char* getUtfChars(Environment& env, jstring string, jboolean* isCopy) {
  return copyOfText<char>(toModifiedUtf8(requireString(env, string)), isCopy);
}

template <class Unit>
void releaseText(JNIEnv* /*env*/, jstring /*string*/, const Unit* copy) noexcept {
  releaseCopy(copy);
}

void getStringRegion(Environment& env, jstring string, jsize start, jsize length, jchar* into) {
  std::ranges::copy(regionOfString(env, string, start, length), into);
}

/// The specification promises no zero at the end, but HotSpot writes one.
void getUtfRegion(Environment& env, jstring string, jsize start, jsize length, char* into) {
  const std::string text = encodeModifiedUtf8(regionOfString(env, string, start, length));
  if (into != nullptr) std::copy_n(text.c_str(), text.size() + 1, into);
}

}  // namespace

jlong utfLengthAsLong(Environment& env, jstring string) {
  return static_cast<jlong>(toModifiedUtf8(requireString(env, string)).size());
}

void addStringFunctions(JNINativeInterface_& table) {
  table.NewString = served<newStringOfChars>;
  table.NewStringUTF = served<newStringOfUtf>;
  table.GetStringLength = served<lengthOfString>;
  table.GetStringUTFLength = served<utfLength>;
  table.GetStringChars = served<getChars>;
  table.GetStringCritical = served<getChars>;
  table.GetStringUTFChars = served<getUtfChars>;
  table.ReleaseStringChars = releaseText<jchar>;
  table.ReleaseStringCritical = releaseText<jchar>;
  table.ReleaseStringUTFChars = releaseText<char>;
  table.GetStringRegion = served<getStringRegion>;
  table.GetStringUTFRegion = served<getUtfRegion>;
}

}  // namespace classload::vm
