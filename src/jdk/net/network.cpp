#include "jdk/net/network.hpp"

#include "jdk/io/open_files.hpp"
#include "jdk/net/net_natives.hpp"
#include "os/net/sockets.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {

Network& Network::of(const Thread& thread) { return OpenFiles::of(thread).network; }

bool Network::usesVersion6(Thread& thread) {
  if (IpStack unknown = IpStack::Unknown; stack_ == unknown) {
    const bool prefersVersion4 = callStatic<bool>(thread, "java/lang/Boolean", "getBoolean", "(Ljava/lang/String;)Z",
                                                  newString(thread, "java.net.preferIPv4Stack"));
    const bool isDual = !prefersVersion4 && systemCall(thread, os::hasVersion6);
    stack_.compare_exchange_strong(unknown, isDual ? IpStack::Dual : IpStack::Version4);
  }
  return stack_ == IpStack::Dual;
}

void addNetworkNatives(NativeTable& natives) {
  addSocketNatives(natives);
  addSocketOptionNatives(natives);
  addDatagramNatives(natives);
  addSelectorNatives(natives);
  addLookUpNatives(natives);
  addInterfaceNatives(natives);
  addSharedServicePatches(natives);
}

}  // namespace classload::vm
