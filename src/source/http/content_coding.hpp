#pragma once

#include <string_view>

#include "source/http/exchange.hpp"

namespace classload::http {

/// Decodes the body of `answer`, whose Content-Encoding is `codings` (RFC 9110, 8.4), or sets its `failure` or its
/// `excessiveSize`. libcurl could do it, but takes a gzip stream that is cut short for a whole one.
void undoContentCodings(std::string_view codings, std::size_t maxBytes, Answer& answer);

}  // namespace classload::http
