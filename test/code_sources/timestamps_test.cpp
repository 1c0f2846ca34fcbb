#include "jars.hpp"
#include "source/signing/stated_signer.hpp"

namespace classload::test {

TEST_CASE("a timestamp is shown only if its authority has signed it for this signature") {
  const TempFolder folder;
  folder.write("signature", "the signature");
  folder.write("tsa.cnf",
               "[req]\ndistinguished_name=names\n[names]\n[clock]\nextendedKeyUsage=critical,timeStamping\n"
               "[tsa]\ndefault_tsa=own\n[own]\nserial=serial\nsigner_cert=pem\nsigner_key=key\nsigner_digest=sha256\n"
               "default_policy=1.2.3\ndigests=sha256\n");
  mustRun(folder, {"openssl", "req", "-config", "tsa.cnf", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                   "/CN=Clock", "-extensions", "clock", "-keyout", "key", "-out", "pem"});
  mustRun(folder, {"openssl", "ts", "-query", "-data", "signature", "-sha256", "-cert", "-out", "query"});
  mustRun(folder,
          {"openssl", "ts", "-reply", "-config", "tsa.cnf", "-queryfile", "query", "-token_out", "-out", "token"});
  const auto timestampOf = [](const std::string& token, const char* signature) {
    return vm::StatedSigner{{}, Bytes::copyOf(token), Bytes::copyOf(signature)}.withCheckedTimestamp().timestamp;
  };

  const std::string token = readFile(folder.path("token"));
  CHECK(timestampOf(token, "the signature").value().certificates.size() == 1);
  CHECK_FALSE(timestampOf(token, "another signature"));
  CHECK_FALSE(timestampOf(token.substr(0, token.size() / 2), "the signature"));

  // The first GeneralizedTime is the stated time. This moves it back by a thousand years.
  std::string backdated = token;
  backdated.at(token.find("\x18\x0f"
                          "2") +
               2) = '1';
  CHECK_FALSE(timestampOf(backdated, "the signature"));
}

}  // namespace classload::test
