#include <classload/crypto.hpp>

#include "cli/commands.hpp"

namespace classload::cli {

int encrypt(const RuntimeFlags& flags, const std::string& input, const std::string& output) {
  if (flags.keyFile().empty()) throw Error("encrypt needs --key-file FILE, a file of 32 random bytes");
  const crypto::Key key = crypto::Key::fromFile(flags.keyFile());
  crypto::encrypt(JarSource(input), output, key);
  return kClean;
}

}  // namespace classload::cli
