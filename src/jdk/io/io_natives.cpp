#include "jdk/io/io_natives.hpp"

#include "jdk/jdk.hpp"
#include "jdk/net/network.hpp"

namespace classload::vm {

void addIoNatives(NativeTable& natives) {
  addFileStreamNatives(natives);
  addFileNatives(natives);
  addPathNatives(natives);
  addAttributeNatives(natives);
  addAccountNatives(natives);
  addListingNatives(natives);
  addChannelNatives(natives);
  addMappingNatives(natives);
  addZlibNatives(natives);
  addEnvironmentNatives(natives);
  addNetworkNatives(natives);
  addPreferencesNatives(natives);
  addManagementNatives(natives);
}

}  // namespace classload::vm
