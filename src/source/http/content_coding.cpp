#include "source/http/content_coding.hpp"

#include <zlib.h>

#include <new>

#include "base/ascii.hpp"
#include "base/scope_exit.hpp"
#include "base/text.hpp"

namespace classload::http {
namespace {

/// Has zlib tell a gzip header from its own.
constexpr int kGzipOrZlib = MAX_WBITS + 32;
constexpr std::size_t kInflateStep = 64 << 10;

void inflateBody(std::size_t maxBytes, Answer& answer) {
  z_stream stream{.next_in = answer.body.data(), .avail_in = static_cast<uInt>(answer.body.size())};
  if (inflateInit2(&stream, kGzipOrZlib) != Z_OK) throw std::bad_alloc();
  const vm::ScopeExit end([&] { inflateEnd(&stream); });
  std::vector<std::uint8_t> decoded;
  int status = Z_OK;
  while (status == Z_OK && decoded.size() <= maxBytes) {
    decoded.resize(decoded.size() + kInflateStep);
    stream.next_out = &decoded[decoded.size() - kInflateStep];
    stream.avail_out = kInflateStep;
    status = inflate(&stream, Z_NO_FLUSH);
    decoded.resize(decoded.size() - stream.avail_out);
    if (status == Z_STREAM_END && stream.avail_in != 0) status = inflateReset(&stream);  // gzip's next member
  }
  if (decoded.size() > maxBytes) {
    answer.excessiveSize = decoded.size();
  } else if (status != Z_STREAM_END) {
    answer.failure = "its gzip encoding is cut short or damaged";
  }
  answer.body = std::move(decoded);
}

}  // namespace

void undoContentCodings(std::string_view codings, std::size_t maxBytes, Answer& answer) {
  const std::vector<std::string_view> applied = vm::splitAtAny(codings, ",");
  for (auto last = applied.rbegin(); last != applied.rend() && answer.failure.empty() && answer.excessiveSize == 0;
       ++last) {
    const std::string_view coding = vm::trimmed(*last);
    const auto is = [&](std::string_view name) { return vm::equalsIgnoringCase(coding, name); };
    if (is("gzip") || is("x-gzip") || is("deflate")) {
      inflateBody(maxBytes, answer);
    } else if (!coding.empty() && !is("identity")) {
      answer.failure = vm::concat("its Content-Encoding is ", coding, ", and only gzip and deflate can be undone");
    }
  }
}

}  // namespace classload::http
