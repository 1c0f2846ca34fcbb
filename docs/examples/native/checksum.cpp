// The JNI library of java/checksum.
#include <jni.h>

#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming): JNI dictates the name
extern "C" JNIEXPORT jint Java_demo_Checksum_of(JNIEnv* env, jclass /*type*/, jstring text) {
  const char* letters = env->GetStringUTFChars(text, nullptr);
  jint sum = 0;
  for (const char letter : std::string_view(letters)) sum += letter;
  env->ReleaseStringUTFChars(text, letters);
  return sum;
}
