#include "source/http/content_checks.hpp"

#include <classload/sources.hpp>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "source/http/client.hpp"

namespace classload::http {
namespace {

constexpr std::string_view kClassMagic = "\xCA\xFE\xBA\xBE";
constexpr std::string_view kWebPageInstead = "the server sent a web page in its place, such as one to log in";
constexpr std::array<std::string_view, 4> kWebPageEndings{".html", ".htm", ".xhtml", ".shtml"};

bool startsAsWebPage(std::string_view content) {
  constexpr std::size_t kLongestPreamble = 1024;
  const std::string_view start = content.substr(0, kLongestPreamble);
  const std::vector<std::string_view> tags = vm::splitAtAny(start, "<");
  return start.find('\0') == std::string_view::npos && std::any_of(tags.begin() + 1, tags.end(), [](auto tag) {
           return vm::startsIgnoringCase(tag, "html") || vm::startsIgnoringCase(tag, "!doctype html");
         });
}

bool isLabelledHtml(const Answer& answer) { return vm::startsIgnoringCase(answer.contentType, "text/html"); }

bool isLabelledMarkup(const Answer& answer, std::string_view content) {
  return isLabelledHtml(answer) && vm::trimmed(content).starts_with('<');
}

/// For content that should have been a jar or a class.
bool isWebPageInsteadOfCode(const Answer& answer, std::string_view content) {
  return isLabelledMarkup(answer, content) || startsAsWebPage(content);
}

/// A name with no ending may be a folder's, of which the server sends a listing.
bool mayNameWebPage(std::string_view url) {
  return url.find('.', url.rfind('/')) == std::string_view::npos ||
         std::any_of(kWebPageEndings.begin(), kWebPageEndings.end(),
                     [&](std::string_view ending) { return vm::endsIgnoringCase(url, ending); });
}

/// What is left of a WAR that is cut short may still open, as the last jar that is stored in it. But then entries
/// follow the zip's end record.
bool hasEntryAfterEndRecord(std::string_view zip) {
  const std::size_t endRecord = zip.rfind("PK\5\6");
  return zip.find("PK\3\4", endRecord) != std::string_view::npos ||
         zip.find("PK\1\2", endRecord) != std::string_view::npos;
}

}  // namespace

std::shared_ptr<const ByteSource> openDownload(Answer answer, const vm::RemoteUrl& url) {
  const Bytes content(std::move(answer.body));
  try {
    std::shared_ptr<const ByteSource> source = openBytes(content, url.shown());
    if (source->isArchive() && hasEntryAfterEndRecord(content.text())) failToFetch(url, "it is cut short");
    return source;
  } catch (const UnusableLocation& error) {
    failToFetch(url, isWebPageInsteadOfCode(answer, content.text()) ? kWebPageInstead : error.reason());
  }
}

Bytes contentOfFile(Answer answer, const vm::RemoteUrl& url) {
  Bytes content(std::move(answer.body));
  const std::string location = url.shown();
  if (!location.ends_with(".class")) {
    // A template may look like a web page too, but then the server calls it something else.
    const bool isWebPage = (isLabelledMarkup(answer, content.text()) && !content.text().starts_with("<?xml")) ||
                           ((isLabelledHtml(answer) || answer.contentType.empty()) && startsAsWebPage(content.text()));
    if (isWebPage && !mayNameWebPage(location)) failToFetch(url, kWebPageInstead);
  } else if (!kClassMagic.starts_with(content.text().substr(0, kClassMagic.size()))) {
    // Anything but a web page may be a class in a form that the host's own source decodes.
    if (isWebPageInsteadOfCode(answer, content.text())) failToFetch(url, kWebPageInstead);
  } else if (!answer.hasLength) {
    try {
      const ClassFileSource whole(content, location);
    } catch (const UnusableLocation& error) {
      failToFetch(url, "it is cut short or damaged: " + error.reason());
    }
  }
  return content;
}

}  // namespace classload::http
