#include <classload/jni.hpp>

#include "api/extension.hpp"
#include "jdk/jdk.hpp"
#include "jni/jni_runtime.hpp"
#include "jni/library_search.hpp"

namespace classload {
namespace {

class JniExtension final : public Extension {
 public:
  void complete(Runtime::Options& options) const override {
    options.properties.try_emplace("java.library.path", vm::defaultLibraryPath(options.permissions.environment));
  }

  std::shared_ptr<void> install(const vm::ExtensionSite& site) const override {
    if (!site.hasJdk) return nullptr;
    auto& jdk = site.world.get<vm::Jdk>();
    if (jdk.nativeLibraries() != nullptr) return nullptr;  // it was listed twice
    auto runtime = std::make_shared<vm::JniRuntime>(site);
    jdk.setNativeLibraries(*runtime);
    site.world.get<vm::Heap>().addParticipant(*runtime);
    return {runtime.get(), [runtime](void* /*unused*/) { runtime->end(); }};
  }
};

}  // namespace

std::shared_ptr<const Extension> jni::extension() { return std::make_shared<JniExtension>(); }

}  // namespace classload
