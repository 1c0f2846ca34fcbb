#include "containers/tomcat/xml.hpp"

#include <expat.h>

#include <classload/errors.hpp>

#include <boost/filesystem/operations.hpp>
#include <exception>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "containers/tomcat/config_file.hpp"
#include "os/encodings.hpp"

namespace classload::vm {
namespace {

/// Both are far above what a configuration needs.
constexpr std::size_t kMostXmlBytes = std::size_t{16} << 20;
constexpr std::size_t kMostXmlDepth = 256;

using XmlParser = std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)>;

/// For the encodings that Expat does not know itself, such as windows-1252.
std::string convertToUtf8(const std::string& text, const std::string& encoding, const std::string& location) {
  try {
    return os::toUtf8(text, encoding);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::illegal_byte_sequence) {
      throw Error(concat(location, " is not in the encoding that it declares, ", encoding));
    }
    throw Error(concat(location, " has the unknown encoding ", encoding));
  }
}

class XmlReader {
 public:
  explicit XmlReader(bool mayInclude) : mayInclude_(mayInclude) {}

  XmlElement read(std::string_view content, const std::string& location) && {
    parse(content, location, [](const char* encoding) { return XML_ParserCreate(encoding); });
    return std::move(open_.front().children.front());
  }

 private:
  template <class MakeParser>
  void parse(std::string_view content, const std::string& location, MakeParser makeParser,
             const char* encoding = nullptr) {
    checkXmlSize(location, content.size());
    const XmlParser parser(makeParser(encoding), &XML_ParserFree);
    if (!parser) throw std::bad_alloc();
    listenTo(parser.get());
    XML_SetBase(parser.get(), location.c_str());
    if (XML_Parse(parser.get(), content.data(), static_cast<int>(content.size()), XML_TRUE) == XML_STATUS_OK &&
        !failure_)
      return;
    if (failure_) std::rethrow_exception(failure_);
    const XML_Error error = XML_GetErrorCode(parser.get());
    if (error == XML_ERROR_UNKNOWN_ENCODING && encoding == nullptr) {
      return parse(convertToUtf8(std::string(content), unknownEncoding_, location), location, makeParser, "UTF-8");
    }
    throw Error(concat(location, " is malformed at line ", XML_GetCurrentLineNumber(parser.get()), ": ",
                       XML_ErrorString(error)));
  }

  /// No exception may pass through Expat.
  template <class Step>
  static bool guarded(void* data, Step step) noexcept {
    auto& self = *static_cast<XmlReader*>(data);
    try {
      if (!self.failure_) step(self);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    return !self.failure_;
  }

  void listenTo(XML_Parser parser) {
    XML_SetUserData(parser, this);
    XML_SetElementHandler(
        parser,
        [](void* data, const char* name, const char** pairs) {
          guarded(data, [&](XmlReader& self) { self.begin(name, pairs); });
        },
        [](void* data, const char* /*name*/) { guarded(data, [](XmlReader& self) { self.end(); }); });
    XML_SetCharacterDataHandler(parser, [](void* data, const char* text, int size) {
      guarded(data, [&](XmlReader& self) { self.open_.back().text.append(text, static_cast<std::size_t>(size)); });
    });
    XML_SetUnknownEncodingHandler(
        parser,
        [](void* data, const char* name, XML_Encoding* /*table*/) -> int {
          guarded(data, [&](XmlReader& self) { self.unknownEncoding_ = name; });
          return XML_STATUS_ERROR;
        },
        this);
    XML_SetExternalEntityRefHandler(
        parser,
        [](XML_Parser outer, const char* context, const char* base, const char* target,
           const char* /*publicId*/) -> int {
          return guarded(XML_GetUserData(outer), [&](XmlReader& self) { self.include(outer, context, base, target); })
                     ? XML_STATUS_OK
                     : XML_STATUS_ERROR;
        });
  }

  void begin(const char* name, const char** pairs) {
    if (open_.size() > kMostXmlDepth)
      throw Error(concat("<", name, "> is over the limit of ", kMostXmlDepth, " for the depth of XML"));
    XmlElement& element = open_.emplace_back(XmlElement{name});
    for (; *pairs != nullptr; pairs += 2) element.attributes.emplace(pairs[0], pairs[1]);
  }

  void end() {
    XmlElement element = std::move(open_.back());
    open_.pop_back();
    element.text = std::string(trimmed(element.text));
    open_.back().children.push_back(std::move(element));
  }

  void include(XML_Parser outer, const char* context, const std::string& location, const std::string& target) {
    if (!mayInclude_) throw Error(concat(location, " takes in ", target, ", which only a file of conf/ may do"));
    const std::string name = target.starts_with("file:") ? pathOfFileUrl(target).value_or(target) : target;
    const std::string path =
        boost::filesystem::absolute(name, boost::filesystem::path(location).parent_path()).string();
    const std::optional<Bytes> file = readConfigFile(path, &checkXmlSize);
    if (!file) throw Error(concat(location, " takes in ", target, ", which is no file"));
    parse(file->text(), path,
          [&](const char* encoding) { return XML_ExternalEntityParserCreate(outer, context, encoding); });
  }

  bool mayInclude_;
  /// The document, and then the elements whose end is yet to come.
  std::vector<XmlElement> open_{XmlElement{}};
  std::string unknownEncoding_;
  std::exception_ptr failure_;
};

}  // namespace

std::optional<std::string> XmlElement::attribute(const std::string& key) const {
  const auto found = attributes.find(key);
  return found != attributes.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<const XmlElement*> XmlElement::childrenNamed(std::string_view childName) const {
  std::vector<const XmlElement*> found;
  for (const XmlElement& child : children) {
    if (child.name == childName) found.push_back(&child);
  }
  return found;
}

std::string XmlElement::textOf(std::string_view childName) const {
  const std::vector<const XmlElement*> found = childrenNamed(childName);
  return found.empty() ? "" : found.front()->text;
}

void checkXmlSize(const std::string& location, std::uint64_t size) {
  if (size > kMostXmlBytes) throw Error(concat(location, " is over the limit of 16 MiB for XML"));
}

XmlElement parseXml(std::string_view content, const std::string& location, bool mayInclude) {
  return XmlReader(mayInclude).read(content, location);
}

}  // namespace classload::vm
