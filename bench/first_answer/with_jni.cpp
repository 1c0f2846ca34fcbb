// The same host on HotSpot. Both jars are on its class path, which spares it a loader of its own.
#include <cstdio>

#include "../hotspot.hpp"

int main(int count, char** arguments) {
  JNIEnv* java = count == 3 ? classload::bench::startHotSpot(std::string(arguments[1]) + ':' + arguments[2]) : nullptr;
  jclass type = java != nullptr ? java->FindClass("acme/Scrambler") : nullptr;
  if (type == nullptr) return 1;
  jobject plugin = java->NewObject(type, java->GetMethodID(type, "<init>", "()V"));
  jmethodID encrypt = java->GetMethodID(type, "encrypt", "(Ljava/lang/String;)Ljava/lang/String;");
  auto* answer = static_cast<jstring>(java->CallObjectMethod(plugin, encrypt, java->NewStringUTF("a secret")));
  std::puts(java->GetStringUTFChars(answer, nullptr));
  return std::fflush(stdout);
}
