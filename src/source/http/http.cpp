#include <openssl/evp.h>
#include <openssl/sha.h>

#include <classload/http.hpp>

#include <array>
#include <boost/algorithm/hex.hpp>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "source/http/client.hpp"
#include "source/http/content_checks.hpp"
#include "source/source_label.hpp"

namespace classload::http {
namespace {

constexpr std::string_view kPinFragment = "#sha256=";

/// The SHA-256s that the options and the URL ask for.
std::vector<std::string> pinsOf(const std::string& url, const Options& options) {
  std::vector<std::string> pins;
  if (!options.sha256.empty()) pins.push_back(options.sha256);
  const std::string fragment = vm::RemoteUrl(url).fragment();
  if (fragment.empty()) return pins;
  // A misspelt pin must not pass for none.
  if (!vm::startsIgnoringCase(fragment, kPinFragment)) {
    throw Error(vm::RemoteUrl(url).withoutFragment().shown() + " has a fragment that is not of the form #sha256=HEX");
  }
  pins.push_back(fragment.substr(kPinFragment.size()));
  return pins;
}

std::string sha256Of(std::span<const std::uint8_t> content) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (EVP_Digest(content.data(), content.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1) {
    throw SourceError("OpenSSL cannot compute a SHA-256");
  }
  std::string hex;
  boost::algorithm::hex_lower(digest, std::back_inserter(hex));
  return hex;
}

/// The answer for the one file at `url`, whose content has been held against its pins.
Answer fetchPinned(const std::string& url, const Options& options) {
  const vm::RemoteUrl request = vm::RemoteUrl(url).withoutFragment();
  const std::vector<std::string> pins = pinsOf(url, options);
  Answer answer = Client(options).get(request);
  if (answer.status != 200) return answer;
  for (const std::string& pin : pins) {
    const std::string actual = sha256Of(answer.body);
    if (!vm::equalsIgnoringCase(actual, vm::trimmed(pin))) {
      throw SourceError(vm::concat(request.shown(), " has the SHA-256 ", actual, ", not the pinned ", pin));
    }
  }
  return answer;
}

class RemoteFolder final : public ByteSource {
 public:
  RemoteFolder(vm::RemoteUrl url, const Options& options) : url_(std::move(url)), client_(options) {}

  std::optional<Bytes> read(std::string_view path) const override {
    const std::vector<std::string_view> segments = vm::splitAtAny(path, "/");
    const auto isNoName = [](std::string_view segment) { return segment.empty() || segment == ".."; };
    if (std::any_of(segments.begin(), segments.end(), isNoName)) return std::nullopt;
    const vm::RemoteUrl file = vm::RemoteUrl(location() + vm::encodeUrlPath(path)).withCredentialsOf(url_);
    Answer answer = client_.get(file);
    if (answer.status != 200) return std::nullopt;
    return labeler_.label(*this, path, contentOfFile(std::move(answer), file));
  }

  std::string location() const override { return url_.shown(); }

 private:
  vm::RemoteUrl url_;
  Client client_;
  vm::SourceLabeler labeler_;
};

}  // namespace

std::optional<Bytes> download(const std::string& url, const Options& options) {
  Answer answer = fetchPinned(url, options);
  if (answer.status != 200) return std::nullopt;
  return Bytes(std::move(answer.body));
}

std::shared_ptr<const ByteSource> open(const std::string& url, const Options& options) {
  const vm::RemoteUrl request = vm::RemoteUrl(url).withoutFragment();
  if (const std::string location = request.shown(); location.ends_with('/')) {
    if (!pinsOf(url, options).empty()) throw Error("a SHA-256 pins one file, but " + location + " is a folder");
    return std::make_shared<RemoteFolder>(request, options);
  }
  Answer answer = fetchPinned(url, options);
  if (answer.status != 200) throw UnusableLocation(request.shown(), vm::concat("the server answered ", answer.status));
  return openDownload(std::move(answer), request);
}

SourceHook urls(Options options) {
  return {.open = [options = std::move(options)](const std::string& url) {
    const bool ours = vm::startsIgnoringCase(url, "http:") || vm::startsIgnoringCase(url, "https:");
    return ours ? open(url, options) : nullptr;
  }};
}

}  // namespace classload::http
