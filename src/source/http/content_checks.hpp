#pragma once

#include <classload/byte_source.hpp>

#include <memory>

#include "source/http/exchange.hpp"

// A 200 does not prove that the file came. Login gates answer with their own page, and a body of no stated length may
// end early (RFC 9112, 6.3). Both functions throw SourceError for such an answer, so that no later copy of a class
// wins.
namespace classload::http {

/// The jar or the class file that `url` answered with.
std::shared_ptr<const ByteSource> openDownload(Answer answer, const vm::RemoteUrl& url);

/// The content of the file at `url` in a folder on a server.
Bytes contentOfFile(Answer answer, const vm::RemoteUrl& url);

}  // namespace classload::http
