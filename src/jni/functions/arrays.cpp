// Arrays.

#include <cstring>

#include "classfile/descriptor.hpp"
#include "jni/function_table.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

Ref requireArray(const Environment& env, jarray reference) {
  Ref array = env.require(reference);
  if (!array->type().isArray()) {
    throwJava("java.lang.IllegalArgumentException", concat("JNI needs an array, not a ", array->type().binaryName()));
  }
  return array;
}

/// `type` is the descriptor letter of its elements.
Ref requireArrayOf(const Environment& env, jarray reference, char type) {
  Ref array = requireArray(env, reference);
  if (array->type().component->type != type) {
    throwJava("java.lang.IllegalArgumentException",
              concat("wrong JNI function for a ", sourceName(array->type().name)));
  }
  return array;
}

jsize lengthOfArray(Environment& env, jarray array) { return requireArray(env, array)->length(); }

jobjectArray newObjectArray(Environment& env, jsize length, jclass elementType, jobject initial) {
  Ref array = env.thread().newArray(arrayClassOf(env.thread(), env.requireClass(elementType)), length);
  if (Ref element = env.objectOf(initial); element != nullptr && array->type().kind == ObjectKind::ReferenceArray) {
    for (jsize i = 0; i < length; ++i) storeElement(array, i, element);
  }
  return env.local<jobjectArray>(array);
}

Ref arrayWithIndex(const Environment& env, jobjectArray reference, jsize index) {
  Ref array = requireArrayOf(env, reference, 'L');
  if (index < 0 || index >= array->length()) {
    throwJava("java.lang.ArrayIndexOutOfBoundsException",
              concat("Index ", index, " out of bounds for length ", array->length()));
  }
  return array;
}

jobject getObjectElement(Environment& env, jobjectArray array, jsize index) {
  return env.local(arrayWithIndex(env, array, index)->element<Ref>(index));
}

void setObjectElement(Environment& env, jobjectArray reference, jsize index, jobject value) {
  Ref array = arrayWithIndex(env, reference, index);
  Ref element = env.objectOf(value);
  if (element != nullptr && !element->type().isSubtypeOf(*array->type().component)) {
    std::string place = sourceName(array->type().name);
    place.insert(place.find('[') + 1, std::to_string(index));
    throwJava("java.lang.ArrayStoreException",
              concat("type mismatch: can not store ", element->type().binaryName(), " to ", place));
  }
  storeElement(array, index, element);
}

std::span<std::byte> bytesOfRegion(Ref array, jsize start, jsize length) {
  if (length < 0) throwJava("java.lang.ArrayIndexOutOfBoundsException", concat("Length ", length, " is negative"));
  if (start < 0 || start > array->length() - length) {
    throwJava("java.lang.ArrayIndexOutOfBoundsException",
              concat("Array region ", start, "..", std::int64_t{start} + length, " out of bounds for length ",
                     array->length()));
  }
  const std::size_t size = array->type().elementSize;
  return {array->addressAt(kArrayDataOffset + start * size), length * size};
}

void copyBytes(void* to, const void* from, std::size_t count) {
  if (count != 0) std::memmove(to, from, count);
}

template <char kType, class Element, class Array>
struct PrimitiveArrays {
  static Array make(Environment& env, jsize length) {
    Thread& thread = env.thread();
    return env.local<Array>(thread.newArray(arrayClassOf(thread, primitiveClass(thread, kType)), length));
  }

  static void getRegion(Environment& env, Array array, jsize start, jsize length, Element* into) {
    const std::span<std::byte> region = bytesOfRegion(requireArrayOf(env, array, kType), start, length);
    copyBytes(into, region.data(), region.size());
  }

  static void setRegion(Environment& env, Array array, jsize start, jsize length, const Element* from) {
    const std::span<std::byte> region = bytesOfRegion(requireArrayOf(env, array, kType), start, length);
    copyBytes(region.data(), from, region.size());
  }

  /// A copy, as on HotSpot: libraries count on JNI_ABORT to discard their changes.
  static Element* getElements(Environment& env, Array array, jboolean* isCopy) {
    const jsize length = requireArrayOf(env, array, kType)->length();
    auto* copy = static_cast<Element*>(allocateCopy(length * sizeof(Element), isCopy));
    getRegion(env, array, 0, length, copy);
    return copy;
  }

  static void releaseElements(Environment& env, Array array, Element* copy, jint mode) {
    if (mode != JNI_ABORT) setRegion(env, array, 0, lengthOfArray(env, array), copy);
    if (mode != JNI_COMMIT) releaseCopy(copy);
  }
};

template <char kType, class Element, class Array>
void fillArrayFunctions(Array (*&make)(JNIEnv*, jsize), Element* (*&getElements)(JNIEnv*, Array, jboolean*),
                        auto& releaseElements, auto& getRegion, auto& setRegion) {
  using Functions = PrimitiveArrays<kType, Element, Array>;
  make = served<Functions::make>;
  getElements = served<Functions::getElements>;
  releaseElements = served<Functions::releaseElements>;
  getRegion = served<Functions::getRegion>;
  setRegion = served<Functions::setRegion>;
}

/// Objects never move, and the reference that the release needs keeps the array. So collections go on meanwhile.
void* getCritical(Environment& env, jarray array, jboolean* isCopy) {
  if (isCopy != nullptr) *isCopy = JNI_FALSE;
  return requireArray(env, array)->addressAt(kArrayDataOffset);
}

void releaseCritical(JNIEnv* /*env*/, jarray /*array*/, void* /*elements*/, jint /*mode*/) noexcept {}

}  // namespace

void addArrayFunctions(JNINativeInterface_& table) {
  table.GetArrayLength = served<lengthOfArray>;
  table.NewObjectArray = served<newObjectArray>;
  table.GetObjectArrayElement = served<getObjectElement>;
  table.SetObjectArrayElement = served<setObjectElement>;
  table.GetPrimitiveArrayCritical = served<getCritical>;
  table.ReleasePrimitiveArrayCritical = releaseCritical;
  fillArrayFunctions<'Z'>(table.NewBooleanArray, table.GetBooleanArrayElements, table.ReleaseBooleanArrayElements,
                          table.GetBooleanArrayRegion, table.SetBooleanArrayRegion);
  fillArrayFunctions<'B'>(table.NewByteArray, table.GetByteArrayElements, table.ReleaseByteArrayElements,
                          table.GetByteArrayRegion, table.SetByteArrayRegion);
  fillArrayFunctions<'C'>(table.NewCharArray, table.GetCharArrayElements, table.ReleaseCharArrayElements,
                          table.GetCharArrayRegion, table.SetCharArrayRegion);
  fillArrayFunctions<'S'>(table.NewShortArray, table.GetShortArrayElements, table.ReleaseShortArrayElements,
                          table.GetShortArrayRegion, table.SetShortArrayRegion);
  fillArrayFunctions<'I'>(table.NewIntArray, table.GetIntArrayElements, table.ReleaseIntArrayElements,
                          table.GetIntArrayRegion, table.SetIntArrayRegion);
  fillArrayFunctions<'J'>(table.NewLongArray, table.GetLongArrayElements, table.ReleaseLongArrayElements,
                          table.GetLongArrayRegion, table.SetLongArrayRegion);
  fillArrayFunctions<'F'>(table.NewFloatArray, table.GetFloatArrayElements, table.ReleaseFloatArrayElements,
                          table.GetFloatArrayRegion, table.SetFloatArrayRegion);
  fillArrayFunctions<'D'>(table.NewDoubleArray, table.GetDoubleArrayElements, table.ReleaseDoubleArrayElements,
                          table.GetDoubleArrayRegion, table.SetDoubleArrayRegion);
}

}  // namespace classload::vm
