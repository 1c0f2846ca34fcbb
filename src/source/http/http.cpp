#include <openssl/evp.h>
#include <openssl/sha.h>

#include <classload/http.hpp>

#include <array>
#include <boost/algorithm/hex.hpp>

#include "source/ascii.hpp"
#include "source/http/client.hpp"
#include "source/url.hpp"

namespace classload::http {
namespace {

constexpr std::string_view kPinFragment = "#sha256=";

/// The SHA-256s that the options and the URL ask for.
std::vector<std::string> pinsOf(const std::string& url, const Options& options) {
  std::vector<std::string> pins;
  if (!options.sha256.empty()) pins.push_back(options.sha256);
  const std::string fragment = url.substr(vm::withoutFragment(url).size());
  if (fragment.empty()) return pins;
  // A misspelt pin must not pass for none.
  if (!vm::startsIgnoringCase(fragment, kPinFragment)) {
    throw Error(vm::withoutPassword(url) + " has a fragment that is not of the form #sha256=HEX");
  }
  pins.push_back(fragment.substr(kPinFragment.size()));
  return pins;
}

std::string sha256Of(const Bytes& content) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (EVP_Digest(content.data(), content.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1) {
    throw SourceError("OpenSSL cannot compute a SHA-256");
  }
  std::string hex;
  boost::algorithm::hex_lower(digest, std::back_inserter(hex));
  return hex;
}

class RemoteFolder final : public ByteSource {
 public:
  RemoteFolder(const std::string& url, const Options& options)
      : folder_(withoutQuery(url)), query_(vm::withoutFragment(url).substr(folder_.size())), client_(options) {}

  std::optional<Bytes> read(std::string_view path) const override {
    const std::vector<std::string_view> segments = vm::splitAtAny(path, "/");
    const auto isNoName = [](std::string_view segment) { return segment.empty() || segment == ".."; };
    if (std::any_of(segments.begin(), segments.end(), isNoName)) return std::nullopt;
    return client_.get(folder_ + vm::encodeUrlPath(path) + query_);
  }

  std::string location() const override { return vm::withoutPassword(folder_); }

 private:
  std::string folder_;
  std::string query_;
  Client client_;
};

}  // namespace

std::optional<Bytes> download(const std::string& url, const Options& options) {
  const std::vector<std::string> pins = pinsOf(url, options);
  std::optional<Bytes> content = Client(options).get(std::string(vm::withoutFragment(url)));
  if (!content) return std::nullopt;
  for (const std::string& pin : pins) {
    const std::string actual = sha256Of(*content);
    if (vm::equalsIgnoringCase(actual, vm::trimmed(pin))) continue;
    std::string message = vm::withoutPassword(vm::withoutFragment(url));
    throw SourceError(message.append(" has the SHA-256 ").append(actual).append(", not the pinned ").append(pin));
  }
  return content;
}

std::shared_ptr<const ByteSource> open(const std::string& url, const Options& options) {
  std::string location = vm::withoutPassword(vm::withoutFragment(url));
  if (withoutQuery(url).ends_with('/')) {
    if (!pinsOf(url, options).empty()) throw Error("a SHA-256 pins one file, but " + location + " is a folder");
    return std::make_shared<RemoteFolder>(url, options);
  }
  std::optional<Bytes> content = download(url, options);
  if (!content) throw UnusableLocation(location, "the server answered 404");
  return openBytes(std::move(*content), std::move(location));
}

SourceHook urls(Options options) {
  return {.open = [options = std::move(options)](const std::string& url) {
    const bool ours = vm::startsIgnoringCase(url, "http:") || vm::startsIgnoringCase(url, "https:");
    return ours ? open(url, options) : nullptr;
  }};
}

}  // namespace classload::http
