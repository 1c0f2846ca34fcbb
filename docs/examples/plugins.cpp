// The samples of docs/plugins.md.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;
using namespace std::chrono_literals;

namespace {

void print(std::string_view text) { std::cout << text; }

void runAndStop(cl::Runtime& runtime) {
  cl::Plugin till{cl::UrlClassLoader::create("till", runtime.systemLoader(), {"till.jar"}),
                  {.limits = {.heapBytes = 16 << 20, .threads = 4, .callTime = 30s},
                   .permissions = {.write = {"receipts"}},
                   .out = print}};
  till.loader()->loadClass("acme.Till").newInstance().call("sell", "tea");

  const cl::StopReport report = till.stop();
  if (!report.unloaded) std::cout << "still held by " << report.whyAlive << '\n';
}

void limitOneCall(cl::Runtime& runtime, const cl::Object& till, const std::stop_token& token) {
  try {
    const cl::CallScope scope{runtime, {.limits = {.callTime = 50ms}, .stopToken = token}};
    till.call("audit");
  } catch (const cl::LimitExceeded& error) {
    std::cout << "stopped in " << error.stackTrace().at(0).methodName << '\n';
  }
}

}  // namespace

int main() {
  cl::Runtime runtime;
  runAndStop(runtime);

  cl::PluginSlot slot("acme.Till");
  slot.reload(cl::Plugin{cl::UrlClassLoader::create("till", runtime.systemLoader(), {"till.jar"}), {.out = print}});
  slot.call("sell", "cup");
  limitOneCall(runtime, slot.current(), {});
}
