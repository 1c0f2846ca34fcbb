#include <classload/crypto.hpp>

#include <boost/filesystem/operations.hpp>

#include "cli/commands.hpp"

namespace classload::cli {

int encrypt(const RuntimeFlags& flags, const std::string& input, const std::string& output, bool force) {
  if (flags.keyFile().empty()) throw Error("encrypt needs --key-file FILE, a file of 32 random bytes");
  boost::system::error_code missing;
  if (boost::filesystem::equivalent(input, output, missing))
    throw Error("encrypt will not overwrite its input, " + input);
  if (boost::filesystem::equivalent(flags.keyFile(), output, missing))
    throw Error("encrypt will not overwrite its key, " + flags.keyFile());
  const crypto::Key key = crypto::Key::fromFile(flags.keyFile());
  crypto::encrypt(JarSource(input), output, key, force ? crypto::Overwrite::AnyFile : crypto::Overwrite::EncryptedJar);
  return kClean;
}

}  // namespace classload::cli
