// What it costs to be called back and to pass data, beside hand-written JNI. It runs in the folder that holds
// plugin.jar.
#include <benchmark/benchmark.h>

#include <classload/classload.hpp>

#include <cstring>
#include <map>
#include <sstream>

#include "hotspot.hpp"

namespace classload::bench {
namespace {

constexpr int kCallbacks = 10'000;
constexpr std::size_t kStreamBytes = std::size_t{16} << 20;
constexpr std::size_t kReadBytes = 8192;

Runtime& runtime() {
  static Runtime shared{{.core = Core::Jdk, .classPath = {"plugin.jar"}}};
  return shared;
}

Class border() { return runtime().systemLoader()->loadClass("bench.Border"); }

JNIEnv& hotSpot() {
  static JNIEnv* const java = startHotSpot("plugin.jar");
  if (java == nullptr) throw std::runtime_error("HotSpot did not start");
  return *java;
}

std::map<std::string, int> thousandEntries() {
  std::map<std::string, int> entries;
  for (int number = 0; number < 1000; ++number) entries["key " + std::to_string(number)] = number;
  return entries;
}

void callBack(benchmark::State& state, const char* loop) {
  border().bindNative("add", [](int left, int right) { return left + right; });
  border().bindNative("lengthOf", [](const std::string& text) { return static_cast<int>(text.size()); });
  const Method method = border().method(loop);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(method.call<int>(kCallbacks));
}
BENCHMARK_CAPTURE(callBack, numbers, "callBack")->UseRealTime();
BENCHMARK_CAPTURE(callBack, loop, "loop")->UseRealTime();
BENCHMARK_CAPTURE(callBack, text, "callBackWithText")->UseRealTime();

jint addForJni(JNIEnv* /*java*/, jclass /*type*/, jint left, jint right) { return left + right; }

jint lengthForJni(JNIEnv* java, jclass /*type*/, jstring text) {
  const char* characters = java->GetStringUTFChars(text, nullptr);
  const std::string copy = characters;
  java->ReleaseStringUTFChars(text, characters);
  return static_cast<jint>(copy.size());
}

void callBackThroughJni(benchmark::State& state, const char* loop) {
  JNIEnv& java = hotSpot();
  jclass type = java.FindClass("bench/Border");
  std::array<std::string, 4> names{"add", "(II)I", "lengthOf", "(Ljava/lang/String;)I"};
  const std::array natives{JNINativeMethod{names[0].data(), names[1].data(), reinterpret_cast<void*>(addForJni)},
                           JNINativeMethod{names[2].data(), names[3].data(), reinterpret_cast<void*>(lengthForJni)}};
  static const jint kRegistered = java.RegisterNatives(type, natives.data(), natives.size());
  if (kRegistered != JNI_OK) return state.SkipWithError("the natives were not registered");
  jmethodID method = java.GetStaticMethodID(type, loop, "(I)I");
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(java.CallStaticIntMethod(type, method, kCallbacks));
}
BENCHMARK_CAPTURE(callBackThroughJni, numbers, "callBack")->UseRealTime();
BENCHMARK_CAPTURE(callBackThroughJni, loop, "loop")->UseRealTime();
BENCHMARK_CAPTURE(callBackThroughJni, text, "callBackWithText")->UseRealTime();

void lend(benchmark::State& state) {
  static const std::vector<std::byte> kMemory(std::size_t{200} << 20);
  const Method lastOf = border().method("lastOf");
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(lastOf.call<int>(SharedBuffer(runtime(), std::span(kMemory).first(state.range(0)))));
  }
}
BENCHMARK(lend)->UseRealTime()->Arg(1 << 10)->Arg(200 << 20);

void readStream(benchmark::State& state) {
  static std::istringstream text(std::string(kStreamBytes, 'a'));
  const Object stream = inputStream(runtime(), text);
  const Method drain = border().method("drain");
  for ([[maybe_unused]] auto iteration : state) {
    text.clear();
    text.seekg(0);
    if (drain.call<std::size_t>(stream) != kStreamBytes) state.SkipWithError("a wrong length");
  }
}
BENCHMARK(readStream)->UseRealTime();

void copyMemory(benchmark::State& state) {
  static const std::string kText(kStreamBytes, 'a');
  std::vector<char> buffer(kReadBytes);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t at = 0; at < kText.size(); at += buffer.size()) {
      std::memcpy(buffer.data(), &kText[at], buffer.size());
      benchmark::ClobberMemory();
    }
  }
}
BENCHMARK(copyMemory)->UseRealTime();

void passMap(benchmark::State& state) {
  const std::map<std::string, int> entries = thousandEntries();
  const Method sizeOf = border().method("sizeOf");
  for ([[maybe_unused]] auto iteration : state) {
    if (sizeOf.call<std::size_t>(entries) != entries.size()) state.SkipWithError("a wrong size");
  }
}
BENCHMARK(passMap)->UseRealTime();

void passMapThroughJni(benchmark::State& state) {
  const std::map<std::string, int> entries = thousandEntries();
  JNIEnv& java = hotSpot();
  jclass type = java.FindClass("bench/Border");
  jclass mapType = java.FindClass("java/util/HashMap");
  jclass integerType = java.FindClass("java/lang/Integer");
  jmethodID sizeOf = java.GetStaticMethodID(type, "sizeOf", "(Ljava/util/Map;)I");
  jmethodID create = java.GetMethodID(mapType, "<init>", "(I)V");
  jmethodID put = java.GetMethodID(mapType, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
  jmethodID box = java.GetStaticMethodID(integerType, "valueOf", "(I)Ljava/lang/Integer;");
  for ([[maybe_unused]] auto iteration : state) {
    jobject map = java.NewObject(mapType, create, static_cast<jint>(entries.size() * 4 / 3 + 1));
    for (const auto& [text, number] : entries) {
      jstring key = java.NewStringUTF(text.c_str());
      jobject value = java.CallStaticObjectMethod(integerType, box, number);
      java.CallObjectMethod(map, put, key, value);
      java.DeleteLocalRef(key);
      java.DeleteLocalRef(value);
    }
    if (java.CallStaticIntMethod(type, sizeOf, map) != std::ssize(entries)) state.SkipWithError("a wrong size");
    java.DeleteLocalRef(map);
  }
}
BENCHMARK(passMapThroughJni)->UseRealTime();

}  // namespace
}  // namespace classload::bench
