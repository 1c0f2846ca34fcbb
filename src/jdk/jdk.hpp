#pragma once

#include <atomic>
#include <memory>

#include "jdk/jdk_settings.hpp"
#include "jdk/natives.hpp"
#include "runtime/class_library.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

// What the areas keep per Runtime. Each is made with the Jdk, so making one must be cheap.
class StartUp;       // jdk/boot
class InvokeState;   // jdk/invoke
class NativeMemory;  // jdk/memory
class UnsafeRanges;  // jdk/memory
class OpenFiles;     // jdk/io

class NativeLibraries;

/// An installed JDK's class library.
class Jdk final : public ClassLibrary {
 public:
  static constexpr PartId kPart = PartId::Jdk;

  /// Loads no class. Every part of `world` but `library` exists.
  Jdk(World& world, JdkSettings settings);
  ~Jdk() override;

  /// For natives, which run on no other library.
  static Jdk& of(const Mutator& mutator) { return mutator.world().get<Jdk>(); }

  const JdkSettings& settings() const { return settings_; }
  int version() const { return settings_.version; }
  const NativeTable& natives() const { return *natives_; }

  StartUp& startUp() const { return *startUp_; }
  InvokeState& invokeState() const { return *invokeState_; }
  NativeMemory& nativeMemory() const { return *nativeMemory_; }
  UnsafeRanges& unsafeRanges() const { return *unsafeRanges_; }
  OpenFiles& openFiles() const { return *openFiles_; }
  /// Null without the component for JNI, which sets it while the Runtime is being constructed.
  NativeLibraries* nativeLibraries() const { return nativeLibraries_; }
  void setNativeLibraries(NativeLibraries& libraries) { nativeLibraries_ = &libraries; }

  void prepareThread(Thread& thread) override;
  void releaseThread(Thread& thread) override;
  std::string threadName(Thread& thread) override;
  void clearInterrupt(Thread& thread) override;
  void registerFinalizer(Thread& thread, Ref object) override;
  std::optional<Binding> findBinding(Thread& thread, RuntimeMethod& method) override;
  bool beforeFieldAccess(Thread& thread, RuntimeField& field, bool isWrite) override;
  std::optional<Ref> valueForPlugin(Thread& thread, const RuntimeField& field) override;
  void afterInitializer(Thread& thread, RuntimeClass& type) override;
  void fillMirror(Thread& thread, RuntimeClass& type, Ref mirror) override;
  Ref loaderObject(Thread& thread, Loader& loader) override;
  Loader& loaderOf(Thread& thread, Ref object) override;
  Ref newThrowable(Thread& thread, RuntimeClass& type, Ref message, Ref cause) override;
  std::vector<StackFrame> stackTraceOf(Thread& thread, Ref throwable) override;
  CallTarget linkCallSite(Thread& thread, RuntimeClass& caller, std::uint16_t index) override;
  CallTarget linkPolymorphicCall(Thread& thread, RuntimeClass& caller, RuntimeMethod& method,
                                 std::string_view descriptor) override;
  Slot makeConstant(Thread& thread, RuntimeClass& user, std::uint16_t index) override;

 private:
  /// Throws an Error if the library lacks something that is essential.
  void checkContract(Thread& thread) const;

  JdkSettings settings_;
  std::shared_ptr<const NativeTable> natives_;
  std::atomic<bool> isContractChecked_{false};
  std::shared_ptr<StartUp> startUp_;
  std::shared_ptr<InvokeState> invokeState_;
  std::shared_ptr<NativeMemory> nativeMemory_;
  std::shared_ptr<UnsafeRanges> unsafeRanges_;
  std::shared_ptr<OpenFiles> openFiles_;
  NativeLibraries* nativeLibraries_ = nullptr;
};

// Each area's natives, and its state.
void addReflectionNatives(NativeTable& natives);  // jdk/reflect
void addInvokeNatives(NativeTable& natives);      // jdk/invoke
void addMemoryNatives(NativeTable& natives);      // jdk/memory
void addIoNatives(NativeTable& natives);          // jdk/io
void addIntrinsics(NativeTable& natives);         // jdk/intrinsics
std::shared_ptr<InvokeState> makeInvokeState(World& world);
std::shared_ptr<NativeMemory> makeNativeMemory(World& world);
std::shared_ptr<OpenFiles> makeOpenFiles(World& world, const JdkSettings& settings);

/// A binding that no table can list: MethodHandle.invokeBasic and its kin, which take any descriptor.
std::optional<Binding> findInvokeBinding(Thread& thread, RuntimeMethod& method);

}  // namespace classload::vm
